#!/usr/bin/env python3
"""Runs clang-tidy on the built sources, or on those under the given paths.

A file that passed is not checked again until it, a header it includes, its flags, the settings
or clang-tidy changes. The record of passes is shared by every checkout.

Nearly all of the time goes to library headers, so files of one part are checked as one.
Files whose private names look alike are kept apart, and a group that still clashes is halved.
"""

from __future__ import annotations

import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
PASSES = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "faultline-tidy"
# Warnings are the compiler's business.
TIDY = ["clang-tidy-19", "--quiet", "--extra-arg=-w", "--checks=-bugprone-suspicious-include"]
SETTINGS = ROOT / ".clang-tidy"
LARGEST_GROUP = 16
UNNAMED_NAMESPACE = re.compile(r"^namespace \{$(.*?)^\}  // namespace$", re.M | re.S)
DEFINED_NAME = re.compile(r"^(?!TEST|INSTA)[a-zA-Z][^(={]*?(\w+)(?:\(| =| \{| :| final)", re.M)


@dataclass(frozen=True)
class Unit:
    source: Path
    # For the compiler, without its input and output.
    flags: str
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
            flags, _, files = command.partition(" ")[2].partition(" -o ")
            units.append(Unit(source, flags, inputs.get(files.split()[0], [])))
    return units


def pass_marker(unit: Unit) -> Path:
    files = [*unit.inputs, SETTINGS]
    parts = [tidy_version(), *TIDY, unit.flags.replace(str(ROOT), ""), *map(digest, files)]
    return PASSES / hashlib.sha256("\0".join(parts).encode()).hexdigest()


@functools.cache
def private_names(source: Path) -> frozenset[str]:
    private = "".join(UNNAMED_NAMESPACE.findall(source.read_text()))
    # No two programs can share a unit.
    return frozenset([*DEFINED_NAME.findall(private), *({source.name} & {"main.cc"})])


def has_room(group: list[Unit], unit: Unit) -> bool:
    names = private_names(unit.source)
    clashes = any(names & private_names(other.source) for other in group)
    return len(group) < LARGEST_GROUP and not clashes


def groups_of(units: list[Unit]) -> list[list[Unit]]:
    alike: dict[str, list[list[Unit]]] = defaultdict(list)
    for unit in sorted(units, key=lambda unit: unit.source):
        groups = alike[unit.source.relative_to(ROOT).parts[0]]
        group = next((group for group in groups if has_room(group, unit)), None)
        if group is None:
            groups.append([unit])
        else:
            group.append(unit)
    return sorted((group for groups in alike.values() for group in groups), key=len, reverse=True)


def run_on(group: list[Unit]) -> subprocess.CompletedProcess[str]:
    with tempfile.NamedTemporaryFile("w", suffix=".cc") as joined:
        joined.writelines(f'#include "{unit.source}"\n' for unit in group)
        joined.flush()
        command = [*TIDY, f"--config-file={SETTINGS}", joined.name]
        command += ["--", *shlex.split(" ".join(sorted({unit.flags for unit in group})))]
        return subprocess.run(command, capture_output=True, text=True, cwd=BUILD)


def check(group: list[Unit]) -> bool:
    done = run_on(group)
    if len(group) > 1 and "[clang-diagnostic-error]" in done.stdout:
        print(f"clang-tidy: halving the group of {group[0].source.name}", flush=True)
        middle = len(group) // 2
        return all([check(group[:middle]), check(group[middle:])])
    if done.returncode != 0:
        print(done.stdout or done.stderr, flush=True)
        return False
    for unit in group:
        if unit.inputs:
            pass_marker(unit).touch()
    return True


def main() -> int:
    PASSES.mkdir(parents=True, exist_ok=True)
    units = units_under([Path(path).resolve() for path in sys.argv[1:]] or [ROOT])
    unchecked = [unit for unit in units if not (unit.inputs and pass_marker(unit).exists())]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed = all(list(pool.map(check, groups_of(unchecked))))
    print(f"clang-tidy: {len(units)} files, {len(units) - len(unchecked)} of them unchanged")
    return 0 if passed and units else 1


if __name__ == "__main__":
    sys.exit(main())
