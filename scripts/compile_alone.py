#!/usr/bin/env python3
"""Compiles C++ files one at a time, to find missing includes that the unity build hides.

By default it checks the files that differ from the merge base with main, or from the parent commit
when main is checked out. Without that history, every file counts as changed. The generated
Protobuf headers must already be built.
"""

from __future__ import annotations

import argparse
import os
import random
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from compile_commands import BUILD, ROOT, Compilation, compilations

# A file takes a few seconds, so this limit keeps a large change within CI's time limit.
MAX_CHANGED_FILES = 80
PATTERNS = ["*.cc", "*.h"]


def git(*arguments: str) -> str:
    """Returns the command's output, or an empty string if it fails."""
    done = subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True, text=True)
    return done.stdout.strip() if done.returncode == 0 else ""


def git_files(command: str, *options: str) -> set[Path]:
    names = git(command, "-z", *options, "--", *PATTERNS).split("\0")
    return {ROOT / name for name in names if (ROOT / name).is_file()}


def all_files() -> set[Path]:
    return git_files("ls-files", "--cached", "--others", "--exclude-standard")


def base_commit() -> str:
    """Returns the commit to compare with, or an empty string if the history has none."""
    head = git("rev-parse", "HEAD")
    for branch in ("main", "origin/main"):
        if (base := git("merge-base", "HEAD", branch)) not in ("", head):
            return base
    return git("rev-parse", "--verify", "HEAD^")


def changed_files() -> set[Path]:
    if not (base := base_commit()):
        return all_files()
    untracked = git_files("ls-files", "--others", "--exclude-standard")
    return git_files("diff", "--name-only", base) | untracked


def commands_for(files: set[Path]) -> dict[Path, list[str]]:
    """Returns a syntax-only command for each of the files that the build uses."""
    by_path: dict[Path, Compilation] = {}
    for each in compilations():
        for source in each.sources:
            by_path[source] = each
            # A header gets the flags of its folder's library, which main.cc may not have.
            if source.name != "main.cc" or source.parent not in by_path:
                by_path[source.parent] = each

    commands = {}
    for file in sorted(files):
        is_header = file.suffix == ".h"
        keys = file.parents if is_header else [file]
        if found := next((by_path[key] for key in keys if key in by_path), None):
            inputs = ["-include", str(file), "-xc++", os.devnull] if is_header else [str(file)]
            flags = [*shlex.split(found.flags), "-fsyntax-only", "-w"]
            commands[file] = [found.compiler, *flags, *inputs]
    return commands


def is_checked_by_source(header: Path, files: set[Path]) -> bool:
    """Returns true if `files` has a .cc file whose first line includes `header`."""
    source = header.with_suffix(".cc")
    if header.suffix != ".h" or source not in files:
        return False
    return source.read_text().startswith(f'#include "{header.relative_to(ROOT)}"')


def compiles(command: list[str]) -> bool:
    done = subprocess.run(command, cwd=BUILD, capture_output=True, text=True)
    if done.returncode != 0:
        print(done.stderr, flush=True)
    return done.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", action="store_true", help="check every file")
    parser.add_argument("paths", nargs="*", type=Path, help="check every file under these paths")
    options = parser.parse_args()
    paths = [ROOT] if options.all else [path.resolve() for path in options.paths]

    if paths:
        files = {file for file in all_files() if any(map(file.is_relative_to, paths))}
    else:
        files = changed_files()
    commands = commands_for({file for file in files if not is_checked_by_source(file, files)})
    selected = list(commands)
    if not paths and len(selected) > MAX_CHANGED_FILES:
        # Seeding with the commit makes a run repeatable, and varies the sample between commits.
        selected = random.Random(git("rev-parse", "HEAD")).sample(selected, MAX_CHANGED_FILES)
        print(f"compile_alone: checking {len(selected)} of {len(commands)} changed files; "
              "`make compile-alone` checks every file")

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(compiles, (commands[file] for file in selected)))
    failed = [file for file, passed in zip(selected, results) if not passed]
    for file in failed:
        print(f"compile_alone: {file.relative_to(ROOT)} does not compile by itself")
    print(f"compile_alone: {len(selected)} checked, {len(failed)} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
