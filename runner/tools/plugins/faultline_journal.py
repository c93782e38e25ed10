"""Writes the journal that Faultline reads: proto/faultline/tools/v1/report.proto describes it."""

from __future__ import annotations

import json
import opcode
import os
import sys
from types import TracebackType
from typing import Any

FOLDER = os.path.dirname(os.path.abspath(__file__))
LONGEST_TEXT = 4000
MOST_FRAMES = 60
HOOKS = {"_callSetUp", "_callTearDown", "_callCleanup"}


def leave_the_path() -> None:
    """Undoes what it took to load the plugin, so that tests and their children do not see it."""
    sys.path[:] = [entry for entry in sys.path if entry != FOLDER]
    kept = [entry for entry in os.environ.pop("PYTHONPATH", "").split(":") if entry != FOLDER]
    if kept:
        os.environ["PYTHONPATH"] = ":".join(kept)


class Journal:
    """Keeps its own references to what it calls, since tests may mock any of it."""

    def __init__(self) -> None:
        flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND
        self._fd = os.open(os.path.join(FOLDER, "journal"), flags, 0o644)
        self._encode = json.JSONEncoder().encode
        self._write = os.write
        self._getpid = os.getpid
        self._pid = os.getpid()

    def write(self, **report: Any) -> None:
        # A test may fork, and its child may carry on into the test tool.
        if self._getpid() == self._pid:
            self._write(self._fd, (self._encode(report) + "\n").encode("ascii"))

    def begin(self, case: Case) -> None:
        self.write(began=True, latestCase=case.name)

    def obstacle(self, cause: str, problem: dict[str, Any], case_name: str = "") -> None:
        obstacle = {"cause": "CAUSE_" + cause, "problem": problem, "caseName": case_name}
        self.write(obstacles=[obstacle])

    def load_error(self, error: BaseException) -> None:
        problem = describe(error)
        problem["importing"] = isinstance(error, ImportError)
        self.obstacle("COLLECTION_ERROR", problem)


class Case:
    """Gathers what a case and its subtests do.

    Subtests get no ids of their own, because their labels may hold values that change with the
    code under test. The id says how many were skipped, so that skipping one is not passing it.
    """

    def __init__(self, name: str) -> None:
        self.name = name.encode("utf-8", "backslashreplace").decode("utf-8")
        self._skipped_subtests = 0
        self._entry: dict[str, Any] = {}

    def passed(self) -> None:
        self._entry = self._entry or {"state": "STATE_PASSED"}

    def skipped(self, reason: str) -> None:
        if self._entry.get("state") != "STATE_FAILED":
            self._entry = {"state": "STATE_SKIPPED", "problem": {"message": text(reason)}}

    def subtest_skipped(self) -> None:
        self._skipped_subtests += 1

    def failed(self, problem: dict[str, Any], assertion: bool) -> None:
        if self._entry.get("state") != "STATE_FAILED":
            asserted = assertion and not problem.get("importing")
            kind = "FAILURE_KIND_ASSERTION" if asserted else "FAILURE_KIND_EXCEPTION"
            self._entry = {"state": "STATE_FAILED", "kind": kind, "problem": problem}

    def record(self, journal: Journal) -> None:
        name = self.name
        if self._skipped_subtests:
            name += f" (skipped subtests: {self._skipped_subtests})"
        if self._entry:
            journal.write(cases=[{"name": name, **self._entry}])


def text(value: object) -> str:
    """Short, valid Unicode, whatever the value's __str__ does."""
    try:
        return str(value)[:LONGEST_TEXT].encode("utf-8", "backslashreplace").decode("utf-8")
    except Exception:
        return "(cannot be printed)"


def frames(error: BaseException) -> list[TracebackType]:
    """Outermost first."""
    found = []
    entry = error.__traceback__
    while entry is not None:
        found.append(entry)
        entry = entry.tb_next
    return found


def is_importing(entry: TracebackType) -> bool:
    code = entry.tb_frame.f_code
    if code.co_filename.startswith("<frozen importlib"):
        return True
    offset = entry.tb_lasti
    return 0 <= offset < len(code.co_code) and code.co_code[offset] == opcode.opmap["IMPORT_NAME"]


def in_unittest_hook(error: BaseException) -> bool:
    """Whether it came from setUp, tearDown or a clean-up, which count as part of a test's call."""
    for entry in frames(error):
        name = entry.tb_frame.f_code.co_name
        if "__unittest" in entry.tb_frame.f_globals:
            if name in HOOKS:
                return True
        elif name in ("setUp", "tearDown", "asyncSetUp", "asyncTearDown"):
            caller = entry.tb_frame.f_back
            return caller is None or "__unittest" in caller.f_globals
    return False


def describe(error: BaseException) -> dict[str, Any]:
    entries = frames(error)
    places = [f"{each.tb_frame.f_code.co_filename}:{each.tb_lineno}" for each in entries]
    if isinstance(error, SyntaxError):
        places.append(f"{error.filename}:{error.lineno}")
    return {
        "type": text(type(error).__name__),
        "message": text(error),
        "trace": "\n".join(map(text, list(dict.fromkeys(reversed(places)))[:MOST_FRAMES])),
        "importing": isinstance(error, ImportError) or any(map(is_importing, entries)),
    }
