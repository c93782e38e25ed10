"""What every benchmark is given, and how it times things."""

from __future__ import annotations

import json
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Bench:
    build: Path
    # Empty at first. It is on the build's disk, since /tmp may be memory, where syncs are free.
    scratch: Path
    # A list of fixes in clones on this machine, if the user gave one.
    fixes: Path | None

    @property
    def faultline(self) -> Path:
        return self.build / "bin" / "faultline"

    def figures_from(self, program: str, *arguments: object) -> dict[str, Any]:
        """Runs one of the measuring programs, which prints a JSON object."""
        command = [str(self.build / "tests" / "bin" / program), *map(str, arguments)]
        figures: dict[str, Any] = json.loads(subprocess.check_output(command))
        return figures


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start
