#!/usr/bin/env python3
"""Runs clang-tidy on the built targets, or on those with a source under the given paths.

A target that passed is not checked again until its sources, a header they include, its flags,
the settings or clang-tidy changes. The record of passes is shared by every checkout.
"""

from __future__ import annotations

import functools
import hashlib
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from compile_commands import BUILD, ROOT, compilations

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "faultline-tidy"
SETTINGS = ROOT / ".clang-tidy"
# The compiler already reports warnings, and a unity build includes .cc files on purpose.
TIDY = ["clang-tidy-19", "--quiet", "--extra-arg=-w", "--checks=-bugprone-suspicious-include"]
PLUGIN_SOURCE = ROOT / "scripts/linters/own_code_only.cc"
PLUGIN_FLAGS = "-std=c++20 -isystem /usr/lib/llvm-19/include"


@dataclass(frozen=True)
class Unit:
    """One translation unit to check."""

    file: Path
    sources: list[Path]
    # The compiler's flags, without its input and output files.
    flags: str
    # The sources and every header that they include. Empty if the unit has not been built.
    inputs: list[Path]


@functools.cache
def digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


@functools.cache
def tidy_version() -> str:
    return subprocess.check_output([*TIDY, "--version"], text=True).splitlines()[0]


def cache_entry(*parts: str) -> Path:
    key = "\0".join([tidy_version(), digest(PLUGIN_SOURCE), *parts])
    return CACHE / hashlib.sha256(key.encode()).hexdigest()


def pass_marker(unit: Unit) -> Path:
    files = [*unit.inputs, SETTINGS]
    return cache_entry(*TIDY, unit.flags.replace(str(ROOT), ""), *map(digest, files))


def built_plugin() -> Path:
    plugin = cache_entry(PLUGIN_FLAGS).with_suffix(".so")
    if not plugin.exists():
        partial = plugin.with_suffix(f".{os.getpid()}")
        flags = [*PLUGIN_FLAGS.split(), "-shared", "-fPIC"]
        subprocess.run(["c++", *flags, PLUGIN_SOURCE, "-o", partial], check=True)
        partial.rename(plugin)
    return plugin


def inputs_by_object() -> dict[str, list[Path]]:
    """Returns the files that the compiler read for each object file, from Ninja's log."""
    inputs = {}
    log = subprocess.check_output(["ninja", "-C", BUILD, "-t", "deps"], text=True)
    for block in log.strip().split("\n\n"):
        heading, *lines = block.splitlines()
        if heading.endswith("(VALID)"):
            paths = [BUILD / line.strip() for line in lines]
            # Leave out the unity file, whose absolute paths differ between checkouts.
            inputs[heading.partition(":")[0]] = [p for p in paths if p.parent.name != "Unity"]
    return inputs


def all_units() -> list[Unit]:
    inputs = inputs_by_object()
    units = [Unit(PLUGIN_SOURCE, [PLUGIN_SOURCE], PLUGIN_FLAGS, [PLUGIN_SOURCE])]
    for each in compilations():
        units.append(Unit(each.file, each.sources, each.flags, inputs.get(each.object_file, [])))
    return sorted(units, key=lambda unit: len(unit.sources), reverse=True)


def is_under(unit: Unit, paths: list[Path]) -> bool:
    return any(source.is_relative_to(path) for source in unit.sources for path in paths)


def check(plugin: Path, unit: Unit) -> bool:
    command = [*TIDY, f"--load={plugin}", f"--config-file={SETTINGS}", str(unit.file)]
    command += ["--", *shlex.split(unit.flags)]
    done = subprocess.run(command, capture_output=True, text=True, cwd=BUILD)
    if done.returncode != 0:
        print(done.stdout or done.stderr, flush=True)
        return False
    if unit.inputs:
        pass_marker(unit).touch()
    return True


def main() -> int:
    CACHE.mkdir(parents=True, exist_ok=True)
    paths = [Path(path).resolve() for path in sys.argv[1:]] or [ROOT]
    units = [unit for unit in all_units() if is_under(unit, paths)]
    unchecked = [unit for unit in units if not (unit.inputs and pass_marker(unit).exists())]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed = all(list(pool.map(functools.partial(check, built_plugin()), unchecked)))
    print(f"clang-tidy: {len(units)} units, {len(units) - len(unchecked)} of them unchanged")
    return 0 if passed and units else 1


if __name__ == "__main__":
    sys.exit(main())
