#!/usr/bin/env python3
"""Lets `make teeth` test a broken Faultline without building all of it again.

`teeth.py freeze` builds the test programs that the recipes name, and copies what they are linked
from to build/teeth, with a digest of every file in the checkout.

`teeth.py build` is the `build` step of faultline.toml. In the sandbox, it compiles the files that
differ from those digests and links the programs. It fails if a difference is one that it cannot
build in, so no test ever runs on stale code.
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

KIT = BUILD / "teeth"


@dataclass(frozen=True)
class Record:
    # By path in the checkout.
    digests: dict[str, str]
    # Both kinds of command run in KIT. These are by source file.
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


def keep(built: Path) -> None:
    (KIT / built).parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(BUILD / built, KIT / built)


def freeze() -> None:
    before = digests()
    programs = named_programs()
    subprocess.run(["ninja", *programs], cwd=BUILD, check=True)
    shutil.rmtree(KIT, ignore_errors=True)
    if digests() != before:
        sys.exit("teeth: a file changed during the build; run it again")
    shutil.copytree(BUILD / "generated", KIT / "generated")

    links = []
    for program in programs:
        query = ["ninja", "-t", "commands", "-s", f"tests/bin/{program}"]
        command = subprocess.check_output(query, cwd=BUILD, text=True).strip()
        links.append(command.replace(f"tests/bin/{program}", program))
        for word in shlex.split(command):
            if word.endswith((".a", ".o")) and not word.startswith("/"):
                keep(Path(word))

    compiles = {}
    for each in compilations():
        if each.file.is_relative_to(BUILD):
            keep(each.file.relative_to(BUILD))
        for source in each.sources:
            compiles[str(source.relative_to(ROOT))] = each.command.replace(f"{BUILD}/", "")
    (KIT / "record.json").write_text(json.dumps(asdict(Record(before, compiles, links))))


def recompile(source: str, record: Record) -> tuple[str, str]:
    """Returns the new object file, and the library in which it replaces one."""
    command = record.compiles.get(source, "")
    found = re.search(r" -o ((\S+)/CMakeFiles/(\w+)\.dir/\S+)", command)
    if not found or not (KIT / (library := f"{found[2]}/lib{found[3]}.a")).exists():
        sys.exit(f"teeth: {source} has changed, and is not a .cc file of a library under test")
    (KIT / found[1]).parent.mkdir(parents=True, exist_ok=True)
    # A break may well leave something unused.
    subprocess.run(f"{command} -O0 -w", shell=True, cwd=KIT, check=True)
    return found[1], library


def build() -> None:
    if not (KIT / "record.json").exists():
        sys.exit("teeth: there is no build/teeth; `make teeth` makes it")
    record = Record(**json.loads((KIT / "record.json").read_text()))
    changed = {name for name, _ in digests().items() ^ record.digests.items()}
    replacements = {recompile(source, record) for source in sorted(changed)}
    for command in record.links:
        # The linker takes nothing from a library that an object before it already defines.
        for compiled, library in replacements:
            command = command.replace(f" {library} ", f" {compiled} {library} ", 1)
        subprocess.run(command, shell=True, cwd=KIT, check=True)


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
