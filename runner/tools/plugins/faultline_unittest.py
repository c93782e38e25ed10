"""Stands in for `python -m unittest`, and keeps the journal."""

from __future__ import annotations

import os
import sys
import unittest
from typing import Any

from faultline_bytecode import serve_imports
from faultline_journal import Case, Journal, describe, frames, in_unittest_hook, leave_the_path

leave_the_path()
serve_imports()
journal = Journal()


def keep_load_errors() -> None:
    """The loader turns an error into a stand-in test that has only its text. Keep the error."""
    loader: Any = unittest.loader
    make_stand_in = loader._make_failed_test

    def make_with_cause(name: str, error: BaseException, *rest: Any) -> Any:
        cause = sys.exc_info()[1]
        if cause is not error:
            error.__cause__ = cause
        return make_stand_in(name, error, *rest)

    loader._make_failed_test = make_with_cause


def record_load_error(error: BaseException) -> None:
    error = error.__cause__ or error
    files = [entry.tb_frame.f_code.co_filename for entry in frames(error)]
    library = os.path.dirname(unittest.__file__)
    in_project = any(not name.startswith((library, "<frozen", __file__)) for name in files)
    if in_project or isinstance(error, SyntaxError):
        journal.load_error(error)
    else:
        journal.obstacle("NOTHING_MATCHED", {"message": describe(error)["message"]})


class Result(unittest.TextTestResult):
    _case = Case("")
    _running: unittest.TestCase | None = None

    def startTest(self, test: unittest.TestCase) -> None:
        super().startTest(test)
        self._case, self._running = Case(test.id()), test
        journal.begin(self._case)

    def stopTest(self, test: unittest.TestCase) -> None:
        super().stopTest(test)
        self._case.record(journal)
        self._case, self._running = Case(""), None

    def _note_error(self, test: unittest.TestCase, error: BaseException) -> None:
        if type(test).__name__ == "_FailedTest":
            record_load_error(error)
        elif self._running is None or in_unittest_hook(error):
            journal.obstacle("FIXTURE_ERROR", describe(error))
        else:
            self._case.failed(describe(error), isinstance(error, test.failureException))

    def addSuccess(self, test: unittest.TestCase) -> None:
        super().addSuccess(test)
        self._case.passed()

    def addFailure(self, test: unittest.TestCase, err: Any) -> None:
        self._note_error(test, err[1])
        super().addFailure(test, err)

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        self._note_error(test, err[1])
        super().addError(test, err)

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        if err is None:
            self._case.passed()
        else:
            self._note_error(test, err[1])
        super().addSubTest(test, subtest, err)

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        super().addSkip(test, reason)
        if self._running is None:
            case = Case(test.id())
            case.skipped(reason)
            case.record(journal)
        elif test is self._running:
            self._case.skipped(reason)
        else:
            self._case.subtest_skipped()

    def addExpectedFailure(self, test: unittest.TestCase, err: Any) -> None:
        super().addExpectedFailure(test, err)
        self._case.skipped("expected to fail")

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        super().addUnexpectedSuccess(test)
        self._case.skipped("expected to fail")


class Runner(unittest.TextTestRunner):
    def __init__(self, failfast: bool = False, **options: Any) -> None:
        super().__init__(resultclass=Result, **options)
        if failfast:
            journal.write(adjustments=["stopping at the first failure"])

    def run(self, test: unittest.TestSuite | unittest.TestCase) -> Any:
        result = super().run(test)
        journal.write(finished=not result.shouldStop)
        return result


def main() -> None:
    journal.write(started=True)
    keep_load_errors()
    sys.argv[0] = os.path.basename(sys.executable) + " -m unittest"
    try:
        unittest.main(module=None, testRunner=Runner)
    except Exception as error:
        record_load_error(error)
        raise


if __name__ == "__main__":
    main()
