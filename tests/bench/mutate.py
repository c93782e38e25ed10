"""Compares `faultline mutate` with a loop that edits a file, runs the test and restores it."""

from __future__ import annotations

import os
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import shop
from bench import Bench
from commands import ENV, faultline, require, restore
from rows import Row, Target

MUTANTS = 12
REPEATS = 5


def loop(clone: Path, mutants: list[Any]) -> list[bool]:
    """Returns whether each mutant was caught. Unlike Faultline, the loop makes no control run."""
    caught = []
    for number, mutant in enumerate(mutants):
        splice = mutant["splice"]
        file = clone / splice["path"]
        original = file.read_text()
        start = int(splice["offset"])
        end = start + len(splice["oldText"])
        file.write_text(original[:start] + splice["newText"] + original[end:])
        # Otherwise a mutant of the same size in the same second would reuse the previous bytecode.
        os.utime(file, (number, number))
        done = subprocess.run(shop.COMMAND, cwd=clone, env=ENV, capture_output=True)
        caught.append(done.returncode == 1)
        file.write_text(original)
    return caught


def time_both(bench: Bench, clone: Path, data: Path) -> tuple[float, float]:
    restore(clone, "HEAD")
    ours = faultline(bench, clone, data, "mutate", "HEAD", "--", *shop.COMMAND)
    results = ours.job["strength"]["mutants"]
    require(len(results) == MUTANTS, f"faultline ran {len(results)} mutants")

    start = time.perf_counter()
    caught = loop(clone, [result["mutant"] for result in results])
    peer = time.perf_counter() - start
    agree = caught == [result["state"] == "STATE_CAUGHT" for result in results]
    require(agree, "the loop caught other mutants than faultline did")
    return ours.seconds, peer


def measure(bench: Bench) -> Iterator[Row]:
    clone = shop.create(bench.scratch / "shop")
    folders = (bench.scratch / f"data-{number}" for number in range(REPEATS))
    ours, peer = zip(*(time_both(bench, clone, data) for data in folders))
    medians = statistics.median(ours), statistics.median(peer)
    yield Row(f"mutate, {MUTANTS} mutants, 2 slots", "s", *medians, Target(maximum=0.8))
