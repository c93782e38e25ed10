"""Writes the journal for doctest when no other test tool runs it."""

from __future__ import annotations

import atexit
import os
import sys
from typing import Any

from faultline_journal import Case, describe, journal, text


def describe_example(test: Any, example: Any, error: BaseException) -> dict[str, Any]:
    """Describes an error in a doctest, and adds the example's location, which its frame lacks."""
    problem = describe(error)
    problem["trace"] += text(f"\n{test.filename}:{(test.lineno or 0) + example.lineno + 1}")
    return problem


def describe_mismatch(test: Any, example: Any, got: str) -> dict[str, Any]:
    error = AssertionError(f"expected {example.want.strip()!r}, got {got.strip()!r}")
    return describe_example(test, example, error)


def install(doctest: Any) -> None:
    runner_class = doctest.DocTestRunner
    original = runner_class.run
    running: list[Case] = []

    def finish() -> None:
        journal.write(finished=not running)

    def run(runner: Any, test: Any, *rest: Any, **options: Any) -> Any:
        if journal.claim("doctest"):
            journal.write(started=True)
            atexit.register(finish)
        if journal.tool != "doctest" or running or not test.examples:
            return original(runner, test, *rest, **options)
        case = Case(f"{os.path.relpath(test.filename or '.')}::{test.name}")
        running.append(case)
        journal.begin(case)
        record_failures(runner, case)
        results = original(runner, test, *rest, **options)
        del runner.report_failure, runner.report_unexpected_exception
        if results.attempted > getattr(results, "skipped", 0):
            case.passed()
        else:
            case.skipped("every example is skipped")
        running.pop().record()
        return results

    runner_class.run = run


def record_failures(runner: Any, case: Case) -> None:
    report_failure = runner.report_failure
    report_exception = runner.report_unexpected_exception

    def on_failure(out: Any, test: Any, example: Any, got: str) -> None:
        case.failed(describe_mismatch(test, example, got), assertion=True)
        report_failure(out, test, example, got)

    def on_exception(out: Any, test: Any, example: Any, exc_info: Any) -> None:
        case.failed(describe_example(test, example, exc_info[1]), assertion=False)
        report_exception(out, test, example, exc_info)

    runner.report_failure = on_failure
    runner.report_unexpected_exception = on_exception


if __name__ == "__main__":
    sys.exit(__import__("doctest")._test())
