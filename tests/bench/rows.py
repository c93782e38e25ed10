"""A benchmark's result rows: Faultline's figure, the peer's figure, and the target."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Target:
    """Bounds on the ratio of Faultline's figure to the peer's, or on the figure alone."""

    minimum: float = -math.inf
    maximum: float = math.inf


@dataclass(frozen=True)
class Row:
    name: str
    unit: str
    ours: float
    peer: float | None = None
    # A row without a target is only informative.
    target: Target | None = None
    # If true, missing the target fails the run.
    required: bool = False

    @property
    def ratio(self) -> float | None:
        return None if self.peer is None else self.ours / self.peer

    @property
    def met(self) -> bool | None:
        if self.target is None:
            return None
        judged = self.ours if self.ratio is None else self.ratio
        return self.target.minimum <= judged <= self.target.maximum

    @property
    def target_text(self) -> str | None:
        if self.target is None:
            return None
        unit = f" {self.unit}" if self.peer is None else "×"
        if self.target.maximum == math.inf:
            return f"at least {self.target.minimum:g}{unit}"
        return f"at most {self.target.maximum:g}{unit}"

    def as_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "unit": self.unit,
            "ours": self.ours,
            "peer": self.peer,
            "ratio": self.ratio,
            "target": self.target_text,
            "met": self.met,
        }

    def as_line(self) -> str:
        peer = "" if self.peer is None else figure(self.peer)
        ratio = "" if self.ratio is None else f"{self.ratio:.2f}×"
        verdict = {None: "", True: "met", False: "MISSED"}[self.met]
        cells = (figure(self.ours), peer, self.unit, ratio, self.target_text or "", verdict)
        return LINE.format(self.name, *cells).rstrip()


LINE = "{:<56} {:>8} {:>8} {:<8} {:>7}  {:<18} {}"
HEADING = LINE.format("", "ours", "peer", "", "ratio", "target", "").rstrip()


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
