#!/usr/bin/env python3
"""Runs clang-tidy on the built sources, or on those under the given paths.

A file that passed is not checked again until it, a header it includes, its flags, the settings
or clang-tidy changes. The record of passes is shared by every checkout.
"""

from __future__ import annotations

import functools
import hashlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
PASSES = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "faultline-tidy"
TIDY = ["clang-tidy-19", "--quiet", "--extra-arg=-Wno-unknown-warning-option"]


@dataclass(frozen=True)
class Unit:
    source: Path
    command: str
    # The source and all that it includes. Empty if it has not been built.
    inputs: list[Path]


@functools.cache
def digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


@functools.cache
def tidy_version() -> str:
    return subprocess.check_output([*TIDY, "--version"], text=True).splitlines()[0]


def inputs_by_object() -> dict[str, list[Path]]:
    """What the compiler read for each object file, from Ninja's log."""
    inputs = {}
    log = subprocess.check_output(["ninja", "-C", BUILD, "-t", "deps"], text=True)
    for block in log.strip().split("\n\n"):
        heading, *paths = block.splitlines()
        if heading.endswith("(VALID)"):
            inputs[heading.partition(":")[0]] = [BUILD / path.strip() for path in paths]
    return inputs


def units_under(paths: list[Path]) -> list[Unit]:
    inputs = inputs_by_object()
    units = []
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        source, command = Path(entry["file"]), entry["command"]
        ours = source.suffix == ".cc" and not source.is_relative_to(BUILD)
        if ours and any(source.is_relative_to(path) for path in paths):
            object_file = command.partition(" -o ")[2].split()[0]
            units.append(Unit(source, command, inputs.get(object_file, [])))
    return units


def pass_marker(unit: Unit) -> Path:
    settings = [folder / ".clang-tidy" for folder in unit.source.parents]
    files = [*unit.inputs, *filter(Path.exists, settings)]
    parts = [tidy_version(), *TIDY, unit.command.replace(str(ROOT), ""), *map(digest, files)]
    return PASSES / hashlib.sha256("\0".join(parts).encode()).hexdigest()


def check(unit: Unit) -> bool:
    marker = pass_marker(unit) if unit.inputs else None
    if marker and marker.exists():
        return True
    done = subprocess.run([*TIDY, "-p", BUILD, unit.source], capture_output=True, text=True)
    if done.returncode != 0:
        print(done.stdout or done.stderr, flush=True)
    elif marker:
        marker.touch()
    return done.returncode == 0


def main() -> int:
    PASSES.mkdir(parents=True, exist_ok=True)
    units = units_under([Path(path).resolve() for path in sys.argv[1:]] or [ROOT])
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failures = list(pool.map(check, units)).count(False)
    print(f"clang-tidy: {len(units)} files checked, {failures} with findings")
    return 1 if failures or not units else 0


if __name__ == "__main__":
    sys.exit(main())
