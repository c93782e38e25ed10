#!/usr/bin/env python3
"""Lets `make teeth` test a mutated Faultline without rebuilding all of it.

`teeth.py freeze` builds the test programs that the recipes name, and copies their objects and
libraries to build/teeth, with a digest of every file in the checkout.

`teeth.py build` is the `build` step of faultline.toml. In the sandbox, it compiles the files that
differ from those digests and links the programs. It fails if it cannot compile a changed file
into them, so no test runs on stale code.
"""

from __future__ import annotations

import hashlib
import json
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

from compile_commands import BUILD, ROOT, compilations

SNAPSHOT = BUILD / "teeth"


@dataclass(frozen=True)
class Record:
    """What `freeze` saves for `build`."""

    # The SHA-256 of each file, by its path in the checkout.
    digests: dict[str, str]
    # The compile command of each source file, and the link commands. All run in SNAPSHOT.
    compiles: dict[str, str]
    links: list[str]


def digests() -> dict[str, str]:
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.check_output(listing, cwd=ROOT, text=True).split("\0")
    files = [name for name in names if (ROOT / name).is_file()]
    return {name: hashlib.sha256((ROOT / name).read_bytes()).hexdigest() for name in files}


def named_programs() -> list[str]:
    files = ROOT.glob("mutations/mutations_*.json")
    recipes = [recipe for file in files for recipe in json.loads(file.read_text())]
    return sorted({Path(recipe["test"].split()[0]).name for recipe in recipes})


def copy_to_snapshot(built: Path) -> None:
    (SNAPSHOT / built).parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(BUILD / built, SNAPSHOT / built)


def freeze() -> None:
    before = digests()
    programs = named_programs()
    subprocess.run(["ninja", *programs], cwd=BUILD, check=True)
    shutil.rmtree(SNAPSHOT, ignore_errors=True)
    if digests() != before:
        sys.exit("teeth: a file changed during the build; run it again")
    shutil.copytree(BUILD / "generated", SNAPSHOT / "generated")

    links = []
    for program in programs:
        query = ["ninja", "-t", "commands", "-s", f"tests/bin/{program}"]
        command = subprocess.check_output(query, cwd=BUILD, text=True).strip()
        links.append(command.replace(f"tests/bin/{program}", program))
        for word in shlex.split(command):
            if word.endswith((".a", ".o")) and not word.startswith("/"):
                copy_to_snapshot(Path(word))

    compiles = {}
    for each in compilations():
        if each.file.is_relative_to(BUILD):
            copy_to_snapshot(each.file.relative_to(BUILD))
        for source in each.sources:
            compiles[str(source.relative_to(ROOT))] = each.command.replace(f"{BUILD}/", "")
    (SNAPSHOT / "record.json").write_text(json.dumps(asdict(Record(before, compiles, links))))


def recompile(source: str, record: Record) -> tuple[str, str]:
    """Returns the new object file, and the library in which it replaces one."""
    command = record.compiles.get(source, "")
    found = re.search(r" -o ((\S+)/CMakeFiles/(\w+)\.dir/\S+)", command)
    if not found or not (SNAPSHOT / (library := f"{found[2]}/lib{found[3]}.a")).exists():
        sys.exit(f"teeth: {source} has changed, and is not a .cc file of a library under test")
    (SNAPSHOT / found[1]).parent.mkdir(parents=True, exist_ok=True)
    # Disable warnings, because a mutation often leaves a variable unused.
    subprocess.run(f"{command} -O0 -w", shell=True, cwd=SNAPSHOT, check=True)
    return found[1], library


def build() -> None:
    if not (SNAPSHOT / "record.json").exists():
        sys.exit("teeth: there is no build/teeth; `make teeth` makes it")
    record = Record(**json.loads((SNAPSHOT / "record.json").read_text()))
    changed = {name for name, _ in digests().items() ^ record.digests.items()}
    replacements = {recompile(source, record) for source in sorted(changed)}
    for command in record.links:
        # The new object precedes the library, so the linker ignores the library's old copy.
        for compiled, library in replacements:
            command = command.replace(f" {library} ", f" {compiled} {library} ", 1)
        subprocess.run(command, shell=True, cwd=SNAPSHOT, check=True)


def main() -> None:
    verbs = {"freeze": freeze, "build": build}
    if len(sys.argv) != 2 or sys.argv[1] not in verbs:
        sys.exit(__doc__)
    try:
        verbs[sys.argv[1]]()
    except subprocess.CalledProcessError as error:
        sys.exit(error.returncode)


if __name__ == "__main__":
    main()
