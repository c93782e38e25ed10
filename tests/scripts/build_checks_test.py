"""Tests scripts/layering.py and scripts/compile_alone.py on a small CMake project."""

import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FILES = {
    ".gitignore": "build\n",
    "CMakeLists.txt": """
        cmake_minimum_required(VERSION 3.25)
        project(sample CXX)
        set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
        set(CMAKE_UNITY_BUILD ON)
        include(cmake/Targets.cmake)
        include(cmake/Layering.cmake)
        faultline_subfolders()
        faultline_check_layering()
    """,
    "common/CMakeLists.txt": "faultline_library(common)",
    "common/one.h": "#pragma once\nint One();\n",
    "common/one.cc": '#include "common/one.h"\nint One() { return 1; }\n',
    "proof/CMakeLists.txt": "faultline_library(proof common)",
    "proof/two.h": "#pragma once\n",
    "proof/two.cc": '#include "common/one.h"\nint Two() { return One() + 1; }\n',
    "cli/CMakeLists.txt": "faultline_library(cli proof)",
    "cli/three.cc": '#include "common/one.h"\nint Three() { return One() + 2; }\n',
}


class SampleProject(unittest.TestCase):
    """Builds a valid project in which cli links proof, and proof links common."""

    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copytree(ROOT / "cmake", self.root / "cmake")
        (self.root / "scripts").mkdir()
        for script in ("layering.py", "compile_alone.py", "compile_commands.py"):
            shutil.copy(ROOT / "scripts" / script, self.root / "scripts")
        for path, text in FILES.items():
            self.write(path, text)
        self.succeeds("cmake -S . -B build -G Ninja && ninja -C build")

    def write(self, path, text):
        (self.root / path).parent.mkdir(exist_ok=True)
        (self.root / path).write_text(text)

    def shell(self, command):
        return subprocess.run(command, shell=True, cwd=self.root, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)

    def succeeds(self, command, expected=""):
        done = self.shell(command)
        self.assertEqual(done.returncode, 0, done.stdout)
        self.assertIn(expected, done.stdout)

    def fails(self, command, expected):
        done = self.shell(command)
        self.assertNotEqual(done.returncode, 0, done.stdout)
        self.assertIn(expected, done.stdout)


class LayeringTest(SampleProject):
    def test_reruns_when_a_file_is_edited_or_added(self):
        self.succeeds("ninja -C build", "no work to do")
        self.write("common/one.h", '#include "proof/two.h"\n')
        self.fails("ninja -C build common", "common/one.h:1: error: proof/two.h belongs to proof, "
                   "which common does not link in common/CMakeLists.txt")
        self.write("common/one.h", FILES["common/one.h"])
        self.succeeds("ninja -C build")
        self.write("common/new.h", '#include "../proof/two.h"\n')
        self.fails("ninja -C build", "common/new.h:1: error: proof/two.h belongs to proof")

    def test_rejects_private_links_cycles_and_upward_links(self):
        self.write("proof/CMakeLists.txt",
                   "faultline_library(proof)\ntarget_link_libraries(proof PRIVATE common)")
        self.fails("ninja -C build", "cli/three.cc:1: error: common/one.h belongs to common")
        self.write("common/CMakeLists.txt", "faultline_library(common proof)")
        self.fails("ninja -C build", "targets link each other in a cycle")
        self.fails("ninja -C build", "common/ may not depend on proof/")


class CompileAloneTest(SampleProject):
    CHECK = "python3 -B scripts/compile_alone.py"

    def commit(self):
        self.succeeds("git add --all && GIT_CONFIG_GLOBAL=/dev/null git -c user.name=Test "
                      "-c user.email=test@example.com commit --allow-empty --message=change")

    def test_finds_a_missing_include_among_the_changed_files(self):
        self.succeeds("git init --initial-branch=main")
        self.write("cli/unity_hides_this.cc", "int Four() { return One() + 3; }\n")
        self.succeeds("ninja -C build")
        self.commit()
        # With no parent commit, every file counts as changed.
        self.fails(self.CHECK, "cli/unity_hides_this.cc does not compile by itself")
        self.commit()
        self.succeeds(self.CHECK, "0 checked")
        self.fails(self.CHECK + " --all", "5 checked, 1 failed")

        self.succeeds("git switch --create topic")
        self.write("proof/two.h", "inline int Five() { return One() + 4; }\n")
        self.commit()
        self.commit()
        self.fails(self.CHECK, "proof/two.h does not compile by itself")

    def test_checks_a_sample_of_a_large_change(self):
        self.succeeds("git init --initial-branch=main")
        for number in range(86):
            self.write(f"common/empty{number}.h", "")
        self.succeeds(self.CHECK, "checking 80 of 90 changed files")


if __name__ == "__main__":
    unittest.main()
