"""Compares `faultline bisect` with `git bisect run`, which is given a good commit."""

from __future__ import annotations

import statistics
from collections.abc import Iterator

import shop
from bench import Bench
from commands import faultline, git, require, run
from rows import Row, Target

COMMITS = 1000
CULPRITS = range(50, COMMITS, 100)

# The script's arguments are the fix, its test file and the command. It copies the test to a name
# that no commit has, so that the test is written and compiled only once.
SCRIPT = """
fix=$1; test_file=$2; shift 2
git show "$fix:$test_file" > tests/test_carried.py
git bisect start "$fix^" "$(git rev-list --max-parents=0 "$fix")" && git bisect run "$@"
"""
CARRIED_COMMAND = [word.replace("test_pricing", "test_carried") for word in shop.COMMAND]


def time_culprit(bench: Bench, place: int) -> tuple[float, float]:
    clone = shop.create(bench.scratch / f"shop-{place}", COMMITS, place)
    fix, culprit = git(clone, "rev-parse", "HEAD", f"HEAD~{COMMITS - place}").split()

    data = bench.scratch / f"data-{place}"
    ours = faultline(bench, clone, data, "bisect", fix, "--", *shop.COMMAND)
    require(ours.job["epicenter"]["commit"] == culprit, "faultline blamed another commit")

    peer = run(clone, ["sh", "-c", SCRIPT, "sh", fix, shop.TEST_FILE, *CARRIED_COMMAND])
    require(git(clone, "rev-parse", "bisect/bad") == culprit, "git blamed another commit")
    return ours.seconds, peer.seconds


def measure(bench: Bench) -> Iterator[Row]:
    ours, peer = zip(*(time_culprit(bench, place) for place in CULPRITS))
    medians = statistics.median(ours), statistics.median(peer)
    yield Row("bisect, 1,000 commits, 2 slots", "s", *medians, Target(maximum=1.5))

    rounds = max(bench.figures_from("faultline-bench-rounds")["rounds"])
    yield Row("bisect, 32 simulated slots, at worst", "rounds", rounds, target=Target(maximum=5))
