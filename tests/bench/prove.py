"""Compares `faultline prove` with a script that runs the test three times on each side."""

from __future__ import annotations

import json
import statistics
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import shop
from bench import Bench
from commands import faultline, git, restore, run
from rows import Row, Target

REPEATS_OF_THE_GENERATED_FIX = 5

# The script's arguments are the fix and the command. TEST_FILES are copied from the fix.
SCRIPT = """
fix=$1; shift
git checkout --quiet --force "$fix^" && git checkout --quiet "$fix" -- $TEST_FILES || exit
for run in 1 2 3; do ! "$@" || exit; done
git checkout --quiet --force "$fix" || exit
for run in 1 2 3; do "$@" || exit; done
"""


@dataclass(frozen=True)
class Fix:
    clone: Path
    commit: str
    command: list[str]
    env: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Times:
    script: float
    empty: float
    warm: float


def listed_fixes(listing: Path, scratch: Path) -> Iterator[Fix]:
    """Yields the listed fixes, each in its own clone, since the script changes the files."""
    for number, line in enumerate(listing.read_text().splitlines()):
        entry = json.loads(line)
        clone = scratch / f"clone-{number}"
        git(scratch, "clone", "--quiet", listing.resolve().parent / entry["clone"], clone)
        yield Fix(clone, entry["fix"], entry["command"], entry.get("env", {}))


def time_fix(bench: Bench, fix: Fix, data: Path) -> Times:
    restore(fix.clone, fix.commit)
    variables = [f"--env={name}={value}" for name, value in fix.env.items()]
    arguments = ["prove", fix.commit, *variables, "--", *fix.command]
    empty = faultline(bench, fix.clone, data, *arguments)
    warm = faultline(bench, fix.clone, data, *arguments)

    changed = git(fix.clone, "diff", "--name-only", "--diff-filter=d", f"{fix.commit}^", fix.commit)
    test_files = " ".join(path for path in changed.splitlines() if "test" in path)
    env = fix.env | {"TEST_FILES": test_files}
    script = run(fix.clone, ["sh", "-c", SCRIPT, "sh", fix.commit, *fix.command], env)
    return Times(script.seconds, empty.seconds, warm.seconds)


def measure(bench: Bench) -> Iterator[Row]:
    if bench.fixes:
        fixes = list(listed_fixes(bench.fixes, bench.scratch))
        subject = f"{len(fixes)} listed fixes"
    else:
        clone = shop.create(bench.scratch / "shop")
        fix = Fix(clone, git(clone, "rev-parse", "HEAD"), shop.COMMAND)
        fixes = [fix] * REPEATS_OF_THE_GENERATED_FIX
        subject = "a generated fix"

    times = [time_fix(bench, fix, bench.scratch / f"data-{n}") for n, fix in enumerate(fixes)]
    script = statistics.mean(each.script for each in times)
    empty = statistics.mean(each.empty for each in times)
    warm = statistics.mean(each.warm for each in times)
    yield Row(f"prove, {subject}, 2 slots, empty data folder", "s", empty, script,
              Target(maximum=1.0))
    yield Row(f"prove, {subject}, 2 slots, warm", "s", warm, script, Target(maximum=0.7))
