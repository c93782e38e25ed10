"""Measures the cost of a run on a cached tree, and of a new tree, with 100 and 50,000 files."""

from __future__ import annotations

import random
import subprocess
from collections.abc import Iterator
from pathlib import Path

from bench import Bench
from rows import Row, Target

FEW, MANY = 100, 50_000
COMMITS = 1000
COMMITS_TO_A_TAG = 50
WITHIN_TWICE = Target(maximum=2)


def path_of(file: int) -> str:
    """Returns a file's path. There are twenty files in a folder, three folders deep."""
    return f"package{file // 5000}/module{file // 200 % 25}/part{file // 20 % 10}/file{file}.py"


def as_data(text: str) -> str:
    return f"data {len(text)}\n{text}\n"


def put(file: int, revision: int) -> str:
    functions = "".join(f"def step_{file}_{n}(value):\n    return value + {n}\n" for n in range(20))
    return f"M 644 inline {path_of(file)}\n" + as_data(f"REVISION = {revision}\n{functions}")


def changed_files() -> list[int]:
    """Returns the file that each commit changes. Both repository sizes have these files."""
    files = list(range(0, MANY, MANY // FEW))
    random.Random(1).shuffle(files)
    return [files[commit % FEW] for commit in range(COMMITS)]


def make_repository(folder: Path, size: int) -> None:
    stream = []
    for number, file in enumerate(changed_files()):
        stream.append(f"commit refs/heads/main\nmark :{number + 1}\n")
        stream.append(f"committer Bench <bench@localhost> {1_700_000_000 + number} +0000\n")
        stream.append(as_data(f"Change {number}"))
        files = range(0, MANY, MANY // size) if number == 0 else [file]
        stream.extend(put(each, number) for each in files)
        if number % COMMITS_TO_A_TAG == 0:
            stream.append(f"reset refs/tags/v{number}\nfrom :{number + 1}\n")

    git = ["git", "--git-dir", str(folder)]
    subprocess.run([*git, "init", "--quiet", "--bare", "--initial-branch=main"], check=True)
    subprocess.run([*git, "fast-import", "--quiet"], input="".join(stream), text=True, check=True)
    subprocess.run([*git, "pack-refs", "--all"], check=True)
    ids = subprocess.check_output([*git, "rev-list", "--reverse", "main"], text=True).split()
    lines = [f"{id_} {path_of(file)}\n" for id_, file in zip(ids, changed_files(), strict=True)]
    (folder / "commits.txt").write_text("".join(lines))


def measure(bench: Bench) -> Iterator[Row]:
    make_repository(bench.scratch / "few", FEW)
    make_repository(bench.scratch / "many", MANY)
    figures = bench.figures_from(
        "faultline-bench-trees", "--folder", bench.scratch, "--repo", "few", "--repo", "many"
    )
    few, many = figures["few"], figures["many"]

    for size, times in ((FEW, few), (MANY, many)):
        name = f"One run of true in {size:,} files, beside bubblewrap"
        yield Row(name, "ms", times["run"], times["bubblewrap"], WITHIN_TWICE)
    for work, tree in (("mutant", "A mutant's tree"), ("probe", "The next probe's tree")):
        name = f"{tree} in {MANY:,} files, beside {FEW}"
        yield Row(name, "ms", many[work], few[work], WITHIN_TWICE)
    yield Row(f"The first tree of {MANY:,} files, beside {FEW}", "ms", many["whole"], few["whole"])
