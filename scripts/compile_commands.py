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
    # What the compiler is given: in a unity build, a file that includes the sources.
    file: Path
    sources: list[Path]
    # It runs in BUILD.
    command: str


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
