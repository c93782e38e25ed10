"""Measures the overhead of observation on a proof, for four kinds of project."""

from __future__ import annotations

import os
import shlex
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass

import shop
from bench import Bench
from rows import Row, Target

C_FILES = 5

NODE_TEST = """const assert = require('node:assert');
require('node:test')('fee', () => assert.equal(require('./fee.js')(100), 0));
"""

GO_TEST = """package shop

import "testing"

func TestFee(t *testing.T) {
\tif Fee(100) != 0 {
\t\tt.Fail()
\t}
}
"""

MAKEFILE = """test: check
\t./check
check: $(patsubst %.c,%.o,$(wildcard *.c))
"""


@dataclass(frozen=True)
class Project:
    name: str
    files: shop.Files
    script: str
    # A command that fills the caches that a real run would have.
    warm_up: str = "true"


def projects() -> Iterator[Project]:
    python = shop.first_files(shop.RIGHT_FEE)
    python[shop.TEST_FILE] += shop.FEE_TEST
    # Installed plugins would lengthen the run, and so understate the overhead.
    pytest = f"PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 {shlex.join(shop.COMMAND)}"
    yield Project("pytest", python, pytest, warm_up=pytest)

    node = {"fee.js": "module.exports = (total) => 100 - total;\n", "fee.test.js": NODE_TEST}
    yield Project("node --test", node, "node --test")

    go = {
        "go.mod": "module shop\n",
        "fee.go": "package shop\n\nfunc Fee(total int) int { return 100 - total }\n",
        "fee_test.go": GO_TEST,
    }
    yield Project("go test", go, "go test -count=1", warm_up="go test")

    rule = "#include <stdio.h>\n#include <stdlib.h>\nint rule_{}(void) {{ return 0; }}\n"
    c = {f"rule_{number}.c": rule.format(number) for number in range(C_FILES)}
    c |= {"check.c": "int main(void) { return 0; }\n", "Makefile": MAKEFILE}
    yield Project("make and cc", c, "make test")


def measure(bench: Bench) -> Iterator[Row]:
    for number, project in enumerate(projects()):
        tree = bench.scratch / f"project-{number}"
        for path, content in project.files.items():
            (tree / path).parent.mkdir(parents=True, exist_ok=True)
            (tree / path).write_text(content)
        env = {"PATH": os.defpath, "HOME": str(tree / ".home")}
        subprocess.check_output(["sh", "-c", project.warm_up], cwd=tree, env=env)
        times = bench.figures_from(
            "faultline-bench-observation", "--tree", tree, "--script", project.script
        )
        for watching in (0, 1, 2):
            name = f"The six runs of a proof with {project.name}, {watching} watching paths"
            observed = watching * times["paths"] + (6 - watching) * times["programs"]
            yield Row(name, "ms", observed, 6 * times["plain"], Target(maximum=1.1))
