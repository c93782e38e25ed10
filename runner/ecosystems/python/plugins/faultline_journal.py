"""Writes the journal that Faultline reads: proto/faultline/tools/v1/report.proto describes it."""

from __future__ import annotations

import json
import opcode
import os
from types import TracebackType
from typing import Any

FOLDER = os.path.dirname(os.path.abspath(__file__))
MAX_TEXT = 4000
MAX_FRAMES = 60
HOOKS = {"_callSetUp", "_callTearDown", "_callCleanup"}
ATTRIBUTE_HOOKS = {"__getattr__", "__getattribute__"}


class Journal:
    """Appends to the journal. Saves the functions that it calls, since tests may mock them."""

    def __init__(self) -> None:
        # The test tool being reported on, or empty while the journal is about the script.
        self.tool = ""
        self._fd = -1
        self._encode = json.JSONEncoder().encode
        self._write = os.write
        self._getpid = os.getpid
        self._pid = os.getpid()

    def _open(self, flag: int) -> None:
        self._fd = os.open(os.path.join(FOLDER, "journal"), os.O_WRONLY | flag)

    def claim(self, tool: str) -> bool:
        """Restarts the journal for this tool, and stops the interception of child programs.

        Returns False if another tool has already claimed the journal.
        """
        if self.tool:
            return False
        self.tool = tool
        self._open(os.O_APPEND | os.O_TRUNC)
        self.write(tool=tool)
        # The launcher is this process's parent: see runner/launcher/paths.h.
        open(os.path.join(FOLDER, "..", "exempt", str(os.getppid())), "wb").close()
        return True

    def uncaught(self, error: BaseException) -> None:
        """Records the exception that ended a script."""
        self._open(os.O_APPEND)
        if isinstance(error, SyntaxError) and not frames(error):
            self.load_error(error)
        elif type(error).__name__ not in ("CalledProcessError", "KeyboardInterrupt"):
            # A CalledProcessError is only an exit code, which is not evidence of a test failure.
            self.write(uncaught=failure(*examine(error, isinstance(error, AssertionError))))

    def check_that_tests_were_called(self, script: str) -> None:
        """Adds an obstacle if the script only defines tests, and so runs none of them."""
        if only_defines_tests(script):
            self._open(os.O_APPEND)
            self.obstacle("NOTHING_MATCHED", {"message": f"{script} defines tests, and runs none"})

    def write(self, **report: Any) -> None:
        # Ignore writes from a forked child of a test, which may continue into the test tool's code.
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
    """Collects the result of one case and its subtests.

    Subtests get no ids, because their labels may contain values that change with the code under
    test. The case's id includes the number of skipped subtests, so that a skip is not seen as a
    pass.
    """

    def __init__(self, name: str, file: str = "", name_in_file: str = "") -> None:
        self.name = name.encode("utf-8", "backslashreplace").decode("utf-8")
        self._declaration = {"file": text(file), "nameInFile": text(name_in_file)}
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
            self._entry = {**failure(problem, assertion), **self._declaration}

    def record(self) -> None:
        name = self.name
        if self._skipped_subtests:
            name += f" (skipped subtests: {self._skipped_subtests})"
        if self._entry:
            journal.write(cases=[{"name": name, **self._entry}])


def only_defines_tests(script: str) -> bool:
    import ast

    try:
        with open(script, "rb") as file:
            body = ast.parse(file.read()).body
    except (OSError, SyntaxError, ValueError):
        return False
    definitions = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
    defined = {each.name for each in body if isinstance(each, definitions)}
    rest = [node for each in body if not isinstance(each, definitions) for node in ast.walk(each)]
    # Ignore calls in assignments, which usually create data for the tests.
    runs_code = any(
        isinstance(node, (ast.Assert, ast.Raise))
        or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Call))
        or (isinstance(node, ast.Name) and node.id in defined)
        for node in rest
    )
    return not runs_code and any("test" in name.lower() for name in defined)


def failure(problem: dict[str, Any], assertion: bool) -> dict[str, Any]:
    asserted = assertion and not problem.get("importing")
    kind = "FAILURE_KIND_ASSERTION" if asserted else "FAILURE_KIND_EXCEPTION"
    return {"state": "STATE_FAILED", "kind": kind, "problem": problem}


def text(value: object) -> str:
    """Returns the value as short, valid Unicode, even if its __str__ raises."""
    try:
        return str(value)[:MAX_TEXT].encode("utf-8", "backslashreplace").decode("utf-8")
    except Exception:
        return "(cannot be printed)"


def frames(error: BaseException) -> list[TracebackType]:
    """Returns the error's traceback entries, outermost first."""
    found = []
    entry = error.__traceback__
    while entry is not None:
        found.append(entry)
        entry = entry.tb_next
    return found


def is_executing(entry: TracebackType, instruction: str) -> bool:
    code = entry.tb_frame.f_code.co_code
    return 0 <= entry.tb_lasti < len(code) and code[entry.tb_lasti] == opcode.opmap[instruction]


def members(error: BaseException) -> list[BaseException]:
    """Returns the errors in an exception group at any depth, or else the error itself."""
    if not any(base.__name__ == "BaseExceptionGroup" for base in type(error).__mro__):
        return [error]
    return [member for inner in getattr(error, "exceptions") for member in members(inner)]


def is_from_importing(error: BaseException) -> bool:
    return (
        isinstance(error, ImportError)
        or isinstance(error.__cause__, ImportError)
        or any(
            entry.tb_frame.f_code.co_filename.startswith("<frozen importlib")
            or is_executing(entry, "IMPORT_NAME")
            for entry in frames(error)
        )
    )


def is_about_arguments(error: BaseException) -> bool:
    return isinstance(error, TypeError) and "argument" in text(error)


def only_forwards(entry: TracebackType, error: BaseException) -> bool:
    """Returns True if the frame only forwards a name or arguments that its caller chose."""
    if isinstance(error, AttributeError):
        return entry.tb_frame.f_code.co_name in ATTRIBUTE_HOOKS
    return is_about_arguments(error) and is_executing(entry, "CALL_FUNCTION_EX")


def places(error: BaseException) -> list[str]:
    """Returns the error's `path:line` locations, most likely cause first."""
    callers = frames(error)
    forwarding: list[TracebackType] = []
    while callers and only_forwards(callers[-1], error):
        forwarding.insert(0, callers.pop())
    entries = [*reversed(callers), *forwarding]
    found = [f"{each.tb_frame.f_code.co_filename}:{each.tb_lineno}" for each in entries]
    if isinstance(error, SyntaxError):
        found.insert(0, f"{error.filename}:{error.lineno}")
    return found


def in_unittest_hook(error: BaseException) -> bool:
    """Returns True if the error came from setUp, tearDown or a clean-up function."""
    for entry in frames(error):
        name = entry.tb_frame.f_code.co_name
        if "__unittest" in entry.tb_frame.f_globals:
            if name in HOOKS:
                return True
        elif name in ("setUp", "tearDown", "asyncSetUp", "asyncTearDown"):
            caller = entry.tb_frame.f_back
            return caller is None or "__unittest" in caller.f_globals
    return False


def message_of(error: BaseException) -> str:
    """Returns the message, or only the attribute's name if a `__getattr__` delegated the lookup."""
    _, found, name = text(error).partition(" object has no attribute ")
    delegated = found and any(only_forwards(entry, error) for entry in frames(error)[-1:])
    return name.strip("'") if delegated else text(error)


def import_error_of_a_child(error: BaseException) -> str:
    """Returns the import error that ended a Python subprocess of the failing code, if any."""
    values = [value for entry in frames(error) for value in entry.tb_frame.f_locals.values()]
    for value in [error, *values]:
        if type(value).__name__ in ("CalledProcessError", "CompletedProcess"):
            child = vars(value)
            printed = child.get("stderr") or child.get("output") or child.get("stdout") or ""
            line = final_import_error(os.fsdecode(printed))
            if line and child.get("returncode") == 1:
                return line
    return ""


def final_import_error(printed: str) -> str:
    last_line = printed.strip().rpartition("\n")[2]
    return last_line if last_line.startswith(("ImportError: ", "ModuleNotFoundError: ")) else ""


def as_import_error(problem: dict[str, Any], line: str) -> dict[str, Any]:
    kind, _, message = line.partition(": ")
    return {**problem, "type": kind, "message": text(message), "importing": True}


def is_misuse(error: BaseException) -> bool:
    """Returns True if the interpreter itself rejected a name or arguments."""
    about_a_name = isinstance(error, (AttributeError, NameError)) and "NoneType" not in text(error)
    raised = any(is_executing(entry, "RAISE_VARARGS") for entry in frames(error)[-1:])
    return (about_a_name or is_about_arguments(error)) and not raised


def examine(error: BaseException, assertion: bool) -> tuple[dict[str, Any], bool]:
    """Returns the problem that caused a case's failure, and whether it is an assertion."""
    handled = error.__context__
    if assertion and handled is not None and is_misuse(handled):
        return describe(handled), False
    line = import_error_of_a_child(error)
    if line:
        return as_import_error(describe(error), line), False
    return describe(error), assertion


def describe(error: BaseException) -> dict[str, Any]:
    inner = members(error)
    importing = [each for each in [*inner, error] if is_from_importing(each)]
    primary = (importing or inner)[0]
    trace = dict.fromkeys(places(primary) + places(error))
    return {
        "type": text(type(primary).__name__),
        "message": message_of(primary),
        "trace": "\n".join(map(text, list(trace)[:MAX_FRAMES])),
        "importing": bool(importing),
    }


journal = Journal()
