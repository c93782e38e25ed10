// Tests tools behind launchers and scripts, commands with no tool, and JUnit reports.
#include "tests/runner/tools/support/scenario.h"

namespace faultline::testing {
namespace {

const Files kPython = {
    {"src/shop.py", ""},
    {"test_a.py",
     "import os, pytest\n"
     "def test_a(): import shop; assert os.environ['PYTHONPATH'] == 'src'\n"
     "def test_pass(): pass\n"
     "def test_fail(): assert 0\n"
     "def test_raise(): 1 / 0\n"
     "def test_skip(): pytest.skip()\n"
     "def test_fixture(db): pass\n"
     "def test_import(): import gone\n"
     "def test_exit(): os._exit(0)\n"},
    {"test_b.py", "import gone\n"},
    {"pyproject.toml",
     "[tool.poetry]\nname = 'shop'\nversion = '1'\ndescription = ''\nauthors = []\n"},
};
const std::string kPytest = Python() + " -m pytest ";
const std::string kPassedInPytest = "passed [test_a.py::test_a]";

Files NpmProject(const std::string& scripts, Files others = {}) {
  others["package.json"] = R"({"name": "shop", "scripts": {)" + scripts + "}}";
  others["test/a.js"] = "it('a', () => {}); it('b c', () => { throw 8; });";
  return others;
}

const std::string kMochaPassed = "passed [test/a.js > a]";

const std::vector<Scenario> kLaunchers = {
    {"Env",
     kPython,
     {"env", "PYTHONPATH=src", Python(), "-mpytest", "test_a.py::test_a"},
     kPassedInPytest},
    {"EmptyEnv",
     kPython,
     {"timeout", "-k", "1", "600", "env", "-i", Python(), "-W", "default", "-m", "pytest",
      "test_a.py::test_pass"},
     "passed [test_a.py::test_pass]"},
    {"ShellWithExport",
     kPython,
     {"sh", "-ec", "export PYTHONPATH=src; " + kPytest + "'test_a.py::test_a'"},
     kPassedInPytest},
    {"ShellWithAssignment",
     kPython,
     {"bash", "-c",
      "cd src && cd .. && PYTHONPATH=\"${UNSET}src\" " + kPytest + "test_a.py::test_a"},
     kPassedInPytest},
    {.name = "Poetry",
     .files = kPython,
     .argv = {"poetry", "run", Python(), "-m", "pytest", "test_a.py::test_a"},
     .expected = kPassedInPytest,
     .env = {{"PYTHONPATH", "src"}, {"POETRY_VIRTUALENVS_CREATE", "false"}}},
    {"Npx", NpmProject(""), {"npx", "--no-install", "mocha", "-g", "a$"}, kMochaPassed},
    {"NpmExec",
     NpmProject(""),
     {"npm", "exec", "mocha", "test/a.js", "--", "-g", "a$"},
     kMochaPassed},
    {"NodeRunsTheTool",
     NpmProject(""),
     {"node", "node_modules/mocha/bin/mocha.js", "-g", "a$"},
     kMochaPassed},
    {"NpmTest",
     NpmProject(R"("test": "mocha --reporter dot test/*.js", "//": ["a comment"])"),
     {"npm", "test", "--", "-g", "b c"},
     "failed [test/a.js > b c] exception Error"},
    {"NpmScriptsInTurn",
     NpmProject(R"("pretest": "touch a", "test": "test -e a && npm run -s unit -- -g a$",
                "unit": "test -e a && NODE_ENV=test mocha")"),
     {"npm", "t"},
     kMochaPassed},
    {"NpmWorkspace",
     {{"package.json",
       R"({"workspaces": ["packages/*"], "scripts": {"test": "npm test -w @x/b"}})"},
      {"packages/b/package.json", R"({"name": "@x/b", "scripts": {"test": "node --test a.js"}})"},
      {"packages/b/a.js", "require('node:test')('a', () => null.x);"}},
     {"npm", "test"},
     "failed [a.js > a] exception TypeError at packages/b/a.js:1"},
    {"NpmStepBeforeFails",
     NpmProject(R"("test": "false && mocha")"),
     {"npm", "test"},
     "NO_EVIDENCE"},
    {"NpmToolMissing",
     NpmProject(R"("test": "PATH=/nowhere jest")"),
     {"npm", "test"},
     "TOOL_MISSING",
     "jest"},
    {"NpmScriptWithNoTool", NpmProject(R"("test": "exit 1")"), {"npm", "test"}, "NO_EVIDENCE"},
};

Scenario Script(const std::string& name, const std::string& script, const std::string& expected,
                Files files = kPython) {
  files["run"] = "#!/bin/sh\n" + script + "\n";
  return {name, files, {"./run"}, expected};
}

Scenario Declared(const std::string& name, const std::string& script, const std::string& expected,
                  const Files& files = kPython) {
  Scenario scenario = Script(name, script, expected, files);
  scenario.fails_by = v1::FAILS_BY_EXIT_CODE;
  return scenario;
}

const Files kMakefile = {{"Makefile",
                          "missing:\n\tno-such-program; exit\n"
                          "crash:\n\tsh -c 'kill -SEGV $$$$'\n"
                          "compile:\n\tcc -c a.c 2>/dev/null\n"
                          "probe:\n\tcc -c a.c 2>/dev/null || true\n"},
                         {"a.c", "int"}};

const std::vector<Scenario> kPlain = {
    Script("UndeclaredZero", "true", "NO_EVIDENCE"),
    Script("UndeclaredOther", "exit 3", "NO_EVIDENCE"),
    Declared("Zero", "true", "passed []; by exit code"),
    Declared("Other", "exit 3", "failed [] unspecified; by exit code"),
    Declared("CannotTest", "exit 125", "SKIPPED"),
    Declared("ProgramMissing", "no-such-program", "TOOL_MISSING"),
    Declared("ProgramMissingBehindMake", "make missing 2>/dev/null", "TOOL_MISSING", kMakefile),
    Declared("CrashBehindMake", "make crash", "CRASH SIGSEGV", kMakefile),
    Declared("SilentCompilerBehindMake", "make compile", "BUILD_ERROR", kMakefile),
    Declared("CompilerThatWasAllowedToFail", "make probe; exit 1",
             "failed [] unspecified; by exit code", kMakefile),
    Declared("PythonScriptMissing", Python() + " gone.py", "NOTHING_MATCHED"),
    Declared("PythonModuleMissing", Python() + " -m gone", "TOOL_MISSING"),
    Declared("PythonCannotImport", Python() + " -c 'import gone'", "IMPORT_ERROR missing gone"),
    Declared("ShellScriptMissing", "dash gone.sh", "NOTHING_MATCHED"),
    Declared("NodeScriptMissing", "node gone.js", "IMPORT_ERROR missing /projects/a tree/gone.js"),
    Declared("MakeTargetMissing", "make gone", "NOTHING_MATCHED"),
    Declared("OptionalScriptMissing", "dash gone.sh; true", "passed []; by exit code"),
    Declared("ChildCrashes", "sh -c 'kill -SEGV $$'", "CRASH SIGSEGV"),
    Declared("AfterTestsThatPass", kPytest + "test_a.py::test_pass; false",
             "failed [] unspecified; by exit code"),
    Declared("ToolWithNoPlugin", Python() + " -I -m pytest test_a.py::test_fixture",
             "FIXTURE_ERROR"),
};

Files TestScript(const std::string& source) {
  return {{"tests/check.py", source}, {"generate.py", "1 / 0"}, {"src/shop.py", "assert 0"}};
}

const std::string kRunsScript = Python() + " tests/check.py";

const std::vector<Scenario> kScripts = {
    Script("Exception", kRunsScript,
           "failed [tests/check.py] exception ZeroDivisionError at tests/check.py:1",
           TestScript("1 / 0")),
    Script("ExitCode", kRunsScript, "NO_EVIDENCE", TestScript("raise SystemExit(1)")),
    Script("ExitCodeOfAChild", kRunsScript, "NO_EVIDENCE",
           TestScript("import subprocess; subprocess.check_call('false')")),
    Script("ErrorWhileImporting", kRunsScript, "IMPORT_ERROR AssertionError at src/shop.py:1",
           TestScript("import sys; sys.path.append('src'); import shop")),
    Script("OnlyDefinesTests", kRunsScript, "NOTHING_MATCHED",
           TestScript("import os\nFEE = 8\ndef test_a(): assert 0")),
    Script("CallsItsTests", kRunsScript, "passed [tests/check.py]",
           TestScript("def test_a(): pass\nif __name__ == '__main__': test_a()")),
    Script("GeneratorFails", Python() + " generate.py && " + kRunsScript, "NO_EVIDENCE",
           TestScript("")),
    Script("ScriptThatStartsATool", kRunsScript, "SKIPPED",
           {{"tests/check.py", "import os, sys; os.system(sys.executable + ' -m pytest')"},
            {"test_a.py", "import pytest\ndef test_a(): pytest.skip()"}}),
    {"NamedByTheCommand",
     TestScript(""),
     {Python(), "generate.py"},
     "failed [generate.py] exception ZeroDivisionError at generate.py:1"},
};

Files UnittestProject(const std::string& body) {
  return {{"test_a.py",
           "import unittest\nclass T(unittest.TestCase):\n"
           "  def test_skip(self): self.skipTest('')\n  def test_a(self): " +
               body}};
}

Files NodeProject(const std::string& source) {
  return {{"a.test.js", source}, {"package.json", R"({"jest": {"transform": {}}})"}};
}

Files GoProject(const std::string& body) {
  return {{"go.mod", "module shop\n"},
          {"a_test.go", "package a; import \"testing\"\nfunc TestA(t *testing.T) {" + body + "}"}};
}

const std::string kSample = "'" + (BuildFolder() / "tests/bin/googletest_sample").string() + "' ";

const std::string kPassedPass = "passed [test_a.py::test_pass]";

const std::vector<Scenario> kBehindScripts = {
    Script("PytestFailureSwallowed", kPytest + "test_a.py::test_fail | cat", "NO_REPORT"),
    Script("PytestPassesButScriptFails", kPytest + "test_a.py::test_pass; false", "NO_REPORT"),
    Script("PytestOutputRedirected", kPytest + "test_a.py::test_pass > log", kPassedPass),
    Script("PytestAskedForItsVersion", kPytest + "--version && " + kPytest + "test_a.py::test_pass",
           kPassedPass),
    Script("PytestFromPython",
           Python() + " -c 'import pytest; exit(pytest.main([\"test_a.py::test_pass\"]))'",
           kPassedPass),
    Script("ToolThatATestRunsIsPartOfIt", kPytest + "test_a.py", "passed [test_a.py::test_a]",
           {{"test_a.py",
             "import subprocess, sys\ndef test_a():\n"
             "  assert subprocess.call([sys.executable, '-m', 'pytest', 'b.py'], env={}) == 1\n"},
            {"b.py", "def test_b(): assert 0"}}),
    Script(
        "TwoTools", Python() + " -m unittest && node --test a.test.js",
        "passed [a.test.js > a] [test_a.T.test_a]",
        {*UnittestProject("pass").begin(), {"a.test.js", "require('node:test')('a', () => {});"}}),
    Script("TwoToolsAtOnce", "node --test a.test.js & node --test a.test.js; wait",
           "passed [a.test.js > a] [a.test.js > a #2]",
           NodeProject("require('node:test')('a', () => {});")),
    Script("GoIntoAPipe", "go test -vet=off ./... | tail -1",
           "passed [shop::TestA]; off: result caches", GoProject("")),
    Script("GoogleTestWithoutItsErrors", kSample + "--gtest_filter=*Passes 2>/dev/null",
           "passed [Body.Passes]"),
    // The program imitates a Rust test binary, and passes only if --quiet was removed.
    Script("ProgramThatUsesMusl",
           "musl-gcc a.c -o a && LD_PRELOAD=/faultline/exchange/before-libasan.so ./a --quiet b",
           "passed [a::b]", {{"a.c", R"(#include <stdio.h>
               // The text is split so that this test binary does not contain it too.
               const char* help = "Run ignored and " "not ignored tests";
               int main(int argc, char** argv) {
                 printf("running 1 test\ntest %s ... ok\n", argv[1]);
                 puts("test result: ok. 1 passed; 0 failed;");
               })"}}),
    Script("ProgramCountsAFailureAndExitsWithZero", "cc tests/a.c -o a && ./a", "NO_REPORT",
           {{"tests/a.c", "#include <stdio.h>\nint main() { puts(\"Tests failed: 1\"); }"}}),
    Script("ProgramCompiledInItsOwnFolder", "cd tests && cc a.c -o a && ./a",
           "failed [tests/a.c] assertion at tests/a.c:2",
           {{"tests/a.c", "#include <assert.h>\nint main() { assert(0); }"}}),
    Script("CTestRunsACompiler", "ctest", "BUILD_ERROR at a.c:1",
           {{"CTestTestfile.cmake", "add_test(a cc -c a.c)"}, {"a.c", "int a = (;"}}),
    Script("CTestRunsAMissingProgram", "ctest", "TOOL_MISSING",
           {{"CTestTestfile.cmake", "add_test(a sh -c gone)"}}),
    {"GoByItsPath",
     GoProject(""),
     {"/usr/bin/go", "test", "-vet=off"},
     "passed [shop::TestA]; off: result caches"},
    {"Tox",
     {{"tox.ini",
       "[tox]\nskipsdist = true\n[testenv]\nsitepackages = true\n"
       "commands = python -m pytest\n"},
      {"test_a.py", "def test_a(): assert 0"}},
     {Python(), "-m", "tox", "-e", "py"},
     "failed [test_a.py::test_a] assertion AssertionError at test_a.py:1"},
};

Scenario Junit(const std::string& name, const std::string& script, const std::string& expected,
               const Files& files = kPython) {
  return {.name = name,
          .files = files,
          .argv = {"sh", "-c", script},
          .expected = expected,
          .junit_path = "out.xml"};
}

Scenario Written(const std::string& name, const std::string& cases, const std::string& expected) {
  return Junit(name, "cp given.xml out.xml; exit 1", expected,
               {{"given.xml", "<testsuite>" + cases + "</testsuite>"}});
}

const std::string kPytestXml = kPytest + "--junitxml=out.xml ";
const std::string kCTestXml = "ctest --output-junit out.xml";

const std::vector<Scenario> kJunit = {
    Junit("Pass", kPytestXml + "test_a.py -k 'pass or skip'", "passed [test_a::test_pass]"),
    Junit("Failures", kPytestXml + "test_a.py -k 'fail or raise'",
          "failed [test_a::test_fail] assertion at test_a.py:4; "
          "failed [test_a::test_raise] exception ZeroDivisionError at test_a.py:5"),
    Junit("Skipped", kPytestXml + "test_a.py::test_skip", "SKIPPED"),
    Junit("NoMatch", kPytestXml + "test_a.py -k other", "NOTHING_MATCHED"),
    Junit("Fixture", kPytestXml + "test_a.py -k 'fail or fixture'", "FIXTURE_ERROR at test_a.py:7"),
    Junit("Collection", kPytestXml + "test_b.py", "COLLECTION_ERROR at test_b.py:1"),
    Junit("ImportInBody", kPytestXml + "test_a.py::test_import",
          "IMPORT_ERROR ModuleNotFoundError at test_a.py:8 missing gone"),
    Junit("NoFile", kPytestXml + "test_a.py::test_exit", "NO_REPORT"),
    Junit("NotXml", "echo '<testsuite>' > out.xml", "NO_REPORT"),
    Junit("GoogleTestDisabled", kSample + "--gtest_filter=*Off --gtest_output=xml:out.xml",
          "SKIPPED"),
    Junit("CTestFails", kCTestXml, "failed [a] unspecified; passed [b]",
          {{"CTestTestfile.cmake", "add_test(a false)\nadd_test(b true)"}}),
    Junit("CTestBinaryMissing", kCTestXml, "TOOL_MISSING",
          {{"CTestTestfile.cmake", "add_test(a gone)"}}),
    Written("JavaException",
            R"(<testcase classname="T" name="a"><error type="java.lang.IllegalStateException"/>)"
            "</testcase>",
            "failed [T::a] exception java.lang.IllegalStateException"),
    Written("PassedOnARerun", R"(<testcase name="a"><flakyFailure/></testcase>)", "NO_REPORT"),
    Written("FileLevelCaseOnly", R"(<testcase name="test/a.js"/>)", "NOTHING_MATCHED"),
    Written("HookFailed", R"(<testcase name="a"><failure type="hookFailed"/></testcase>)",
            "FIXTURE_ERROR hookFailed"),
};

FAULTLINE_SCENARIOS(Launchers, kLaunchers);
FAULTLINE_SCENARIOS(Plain, kPlain);
FAULTLINE_SCENARIOS(Scripts, kScripts);
FAULTLINE_SCENARIOS(BehindScripts, kBehindScripts);
FAULTLINE_SCENARIOS(Junit, kJunit);

}  // namespace
}  // namespace faultline::testing
