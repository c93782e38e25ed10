"""Reads how the build compiles Faultline's own C++ files."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"


@dataclass(frozen=True)
class Compilation:
    """One run of the compiler."""

    # The compiler's input. In a unity build, this is a generated file that includes the sources.
    file: Path
    sources: list[Path]
    # The shell command, which runs in BUILD.
    command: str

    @property
    def compiler(self) -> str:
        return self.command.partition(" ")[0]

    @property
    def flags(self) -> str:
        """The compiler's arguments, without its input and output files."""
        return self.command.partition(" ")[2].partition(" -o ")[0]

    @property
    def object_file(self) -> str:
        return self.command.partition(" -o ")[2].split()[0]


def sources_of(file: Path) -> list[Path]:
    if file.parent.name == "Unity":
        return [Path(name) for name in re.findall(r'^#include "(.*)"', file.read_text(), re.M)]
    return [file] if file.suffix == ".cc" and not file.is_relative_to(BUILD) else []


def compilations() -> list[Compilation]:
    found = []
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        file = Path(entry["file"])
        if sources := sources_of(file):
            found.append(Compilation(file, sources, entry["command"]))
    return found
