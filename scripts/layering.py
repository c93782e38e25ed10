#!/usr/bin/env python3
"""Checks that dependencies between folders are declared and point one way.

Usage: layering.py ROOT TARGETS_FILE STAMP

cmake/Layering.cmake writes TARGETS_FILE and runs this before anything is compiled. It fails if:
- a file includes a header of a target that its own target does not link, either directly or
  through PUBLIC links;
- targets link each other in a cycle;
- a top-level folder links one that ALLOWED_LINKS does not list for it.

On success it creates STAMP, and STAMP.d, which tells Ninja when to run it again.
"""

from __future__ import annotations

import graphlib
import os
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

# The other top-level folders that each one may link. cli/ and tests/ may link any.
ALLOWED_LINKS: dict[str, set[str]] = {
    "proto": set(),
    "common": {"proto"},
    "proof": {"proto", "common"},
    "scheduler": {"proto", "common"},
    "runner": {"proto", "common"},
    "web": {"proto", "common"},
    "coordinator": {"proto", "common", "proof", "scheduler", "web"},
}
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


@dataclass(frozen=True)
class Target:
    """A library or program of the project. Its paths are relative to the project's root."""

    name: str
    is_library: bool
    folder: Path
    sources: list[Path]
    links: list[str]
    # The links that the target passes on to its users.
    public_links: list[str]


def read_targets(file: Path) -> dict[str, Target]:
    """Parses one line per target. Tabs separate the fields, and semicolons the items of a list."""
    rows = [line.split("\t") for line in file.read_text().splitlines() if line]
    names = {row[0] for row in rows}
    return {
        name: Target(
            name=name,
            is_library=kind.endswith("_LIBRARY"),
            folder=Path(folder),
            sources=[Path(source) for source in sources.split(";") if source],
            links=[link for link in links.split(";") if link in names],
            public_links=[link for link in public_links.split(";") if link in names],
        )
        for name, kind, folder, sources, links, public_links in rows
    }


class Project:
    """The project's targets, and the files that belong to each. Run in the project's root."""

    def __init__(self, targets: dict[str, Target]) -> None:
        self.targets = targets
        # A folder's headers belong to its library, or to its program if it has no library.
        by_kind = sorted(targets.values(), key=lambda target: target.is_library)
        self.header_owners = {target.folder: target for target in by_kind}
        # Every file and folder that the result depends on.
        self.inputs: set[Path] = set()

    def owner_of(self, header: Path) -> Target | None:
        """Returns the target of the nearest folder above `header` that has one."""
        owners = (self.header_owners.get(folder) for folder in header.parents)
        return next(filter(None, owners), None)

    def visible_folders(self, target: Target) -> set[Path]:
        """Returns the folders whose headers `target` may include."""
        seen = set()
        pending = [*target.links, *target.public_links]
        while pending:
            if (name := pending.pop()) not in seen:
                seen.add(name)
                pending += self.targets[name].public_links
        return {target.folder} | {self.targets[name].folder for name in seen}

    def included_headers(self, file: Path) -> Iterator[tuple[int, Path]]:
        """Yields the line number and path of each project header that `file` includes."""
        self.inputs.add(file)
        for number, line in enumerate(file.read_text(errors="replace").splitlines(), 1):
            if "include" in line and (match := INCLUDE.match(line)):
                candidates = (os.path.normpath(file.parent / match[1]), os.path.normpath(match[1]))
                if path := next(filter(os.path.isfile, candidates), None):
                    yield number, Path(path)

    def include_errors(self, target: Target) -> Iterator[str]:
        """Checks the target's sources and headers, and any of its own headers that those reach."""
        visible = self.visible_folders(target)
        self.inputs.add(target.folder)
        owns_headers = self.header_owners[target.folder] is target
        pending = [*target.sources, *(target.folder.glob("*.h") if owns_headers else [])]
        seen = set(pending)
        while pending:
            file = pending.pop()
            for number, header in self.included_headers(file):
                owner = self.owner_of(header)
                if owner is None:
                    yield f"{file}:{number}: error: {header} is in a folder that has no target"
                elif owner.folder not in visible:
                    yield (f"{file}:{number}: error: {header} belongs to {owner.name}, which "
                           f"{target.name} does not link in {target.folder}/CMakeLists.txt")
                elif owner is target and header not in seen:
                    seen.add(header)
                    pending.append(header)

    def link_errors(self, target: Target) -> Iterator[str]:
        top = target.folder.parts[0]
        for name in target.links:
            other = self.targets[name].folder.parts[0]
            if other != top and top in ALLOWED_LINKS and other not in ALLOWED_LINKS[top]:
                yield (f"{target.folder}/CMakeLists.txt: error: {target.name} links {name}, but "
                       f"{top}/ may not depend on {other}/")

    def cycle_errors(self) -> Iterator[str]:
        graph = {name: each.links + each.public_links for name, each in self.targets.items()}
        try:
            graphlib.TopologicalSorter(graph).prepare()
        except graphlib.CycleError as error:
            yield f"error: targets link each other in a cycle: {' -> '.join(error.args[1][::-1])}"

    def errors(self) -> list[str]:
        found = set(self.cycle_errors())
        for target in self.targets.values():
            found.update(self.link_errors(target), self.include_errors(target))
        return sorted(found)


def escape_for_depfile(path: Path) -> str:
    return re.sub(r"([ #])", r"\\\1", str(path.absolute())).replace("$", "$$")


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    root, targets_file, stamp = (Path(argument).absolute() for argument in sys.argv[1:])
    os.chdir(root)
    project = Project(read_targets(targets_file))
    if errors := project.errors():
        sys.exit("\n".join(errors))
    inputs = " ".join(escape_for_depfile(path) for path in sorted(project.inputs))
    Path(f"{stamp}.d").write_text(f"{escape_for_depfile(stamp)}: {inputs}\n")
    stamp.touch()


if __name__ == "__main__":
    main()
