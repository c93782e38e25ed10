"""Writes cache entries for faultline_bytecode.py. It has no tree mounted, and executes no source.

Each line of `requests` has a compiler's name, a module's path, and the file that holds its source.
"""

from __future__ import annotations

import ast
import functools
import importlib
import marshal
import os
import warnings
from typing import Any

from faultline_bytecode import Compiler, entry_name, pytest_compiler, python_compiler, read

FOLDER = os.path.dirname(os.path.abspath(__file__))


@functools.lru_cache(maxsize=None)
def load_pytest() -> tuple[Compiler, Any]:
    rewrite = importlib.import_module("_pytest.assertion.rewrite")
    return pytest_compiler(rewrite), rewrite


def make_entry(compiler_name: str, path: str, source: bytes) -> None:
    compiler, rewrite = load_pytest() if compiler_name == "pytest" else (python_compiler(), None)
    # Do not cache a module that causes a warning, since a test may treat warnings as errors.
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        text: bytes | ast.Module = source
        if rewrite:
            text = ast.parse(source, filename=path)
            rewrite.rewrite_asserts(text, source, path, None)
        code = compile(text, path, "exec", dont_inherit=True, optimize=0)

    key = compiler.key(path, source)
    partial = os.path.join(FOLDER, "partial")
    with open(partial, "wb") as file:
        marshal.dump((key, code), file)
    os.rename(partial, os.path.join(FOLDER, "entries", entry_name(key)))


def main() -> None:
    for request in read(os.path.join(FOLDER, "requests")).decode().splitlines():
        compiler_name, path, source_file = request.split("\t")
        try:
            make_entry(compiler_name, path, read(source_file))
        except Exception as error:
            print(f"{path}: {error!r}")


if __name__ == "__main__":
    main()
