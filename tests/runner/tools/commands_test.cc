// Tools behind launchers and in scripts, commands with no tool, and JUnit reports.
#include "tests/runner/tools/situation.h"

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

const std::vector<Situation> kLaunchers = {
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
    {"NpmStepBeforeFails", NpmProject(R"("test": "false && mocha")"), {"npm", "test"}, "NO_REPORT"},
    {"NpmToolMissing",
     NpmProject(R"("test": "PATH=/nowhere jest")"),
     {"npm", "test"},
     "TOOL_MISSING",
     "jest"},
    {"NpmScriptWithNoTool",
     NpmProject(R"("test": "exit 1")"),
     {"npm", "test"},
     "failed [] unspecified; by exit code"},
};

Situation Script(const std::string& name, const std::string& script, const std::string& expected,
                 Files files = kPython) {
  files["run"] = "#!/bin/sh\n" + script + "\n";
  return {name, files, {"./run"}, expected + "; by exit code"};
}

const std::vector<Situation> kPlain = {
    Script("Zero", "true", "passed []"),
    Script("Other", "exit 3", "failed [] unspecified"),
    Script("CannotTest", "exit 125", "SKIPPED"),
    Script("ProgramMissing", "no-such-program", "TOOL_MISSING"),
    Script("PythonScriptMissing", Python() + " gone.py", "NOTHING_MATCHED"),
    Script("PythonModuleMissing", Python() + " -m gone", "NOTHING_MATCHED"),
    Script("ShellScriptMissing", "dash gone.sh", "NOTHING_MATCHED"),
    Script("NodeScriptMissing", "node gone.js", "NOTHING_MATCHED"),
    Script("MakeTargetMissing", "make gone", "NOTHING_MATCHED"),
    Script("OptionalScriptMissing", "dash gone.sh; true", "passed []"),
    Script("ChildCrashes", "sh -c 'kill -SEGV $$'", "CRASH SIGSEGV"),
    Script("NameMissing", Python() + " -c 'import os; os.tax'",
           "failed [] unspecified missing tax"),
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

const std::vector<Situation> kHidden = {
    Script("PytestPasses", kPytest + "test_a.py -k 'pass or skip'", "passed []"),
    Script("PytestFails", kPytest + "-q test_a.py -k 'pass or fail'", "failed [] unspecified"),
    Script("PytestFailureSwallowed", kPytest + "test_a.py::test_fail | cat", "NO_REPORT"),
    Script("PytestPassesButScriptFails", kPytest + "test_a.py::test_pass; false", "NO_REPORT"),
    Script("PytestSkips", kPytest + "-q test_a.py::test_skip", "SKIPPED"),
    Script("PytestNoMatch", kPytest + "test_a.py -k other", "NOTHING_MATCHED"),
    Script("PytestFixture", kPytest + "test_a.py::test_fixture", "FIXTURE_ERROR"),
    Script("PytestImport", kPytest + "test_b.py", "IMPORT_ERROR"),
    Script("PytestImportInBody", kPytest + "test_a.py::test_import", "IMPORT_ERROR missing gone"),
    Script("PytestExit", kPytest + "test_a.py::test_exit", "EARLY_EXIT"),
    Script("UnittestImport", Python() + " -m unittest test_b", "COLLECTION_ERROR"),
    Script("UnittestNoMatch", Python() + " -m unittest test_a", "NOTHING_MATCHED"),
    Script("UnittestSkipsSome", Python() + " -m unittest", "passed []", UnittestProject("pass")),
    Script("UnittestSkipsAll", Python() + " -m unittest", "SKIPPED",
           UnittestProject("self.skipTest('')")),
    Script("UnittestImportInBody", Python() + " -m unittest", "IMPORT_ERROR missing gone",
           UnittestProject("import gone")),
    Script("NodePasses", "node --test a.test.js", "passed []",
           NodeProject("require('node:test')('a', () => {});")),
    Script("NodeImport", "node --test a.test.js", "COLLECTION_ERROR",
           NodeProject("require('gone');")),
    Script("MochaNoMatch", "mocha a.test.js -g other", "NOTHING_MATCHED",
           NodeProject("it('a', () => {});")),
    Script("MochaImport", "mocha a.test.js", "COLLECTION_ERROR missing gone",
           NodeProject("require('gone');")),
    Script("MochaHook", "mocha a.test.js", "FIXTURE_ERROR",
           NodeProject("before(() => null.x); it('a', () => {});")),
    Script("JestImport", "jest", "COLLECTION_ERROR", NodeProject("require('gone');")),
    Script("JestSkips", "jest", "NOTHING_MATCHED", NodeProject("it.skip('a', () => {});")),
    Script("VitestImport", "vitest run", "COLLECTION_ERROR", NodeProject("import 'gone';")),
    Script("GoNoMatch", "go test -vet=off -run B ./...", "NOTHING_MATCHED", GoProject("")),
    Script("GoSkips", "go test -vet=off -v", "SKIPPED", GoProject("t.Skip()")),
    Script("GoCompileError", "go test", "BUILD_ERROR", GoProject("Tax()")),
    Script("CargoNoMatch", "cargo test --lib", "NOTHING_MATCHED",
           {{"Cargo.toml", "[package]\nname = 'a'\nversion = '0.1.0'"}, {"src/lib.rs", ""}}),
    Script("GoogleTestSkips", kSample + "--gtest_filter=*Skips", "NOTHING_MATCHED"),
    Script("GoogleTestExit", kSample + "--gtest_filter=*Exits", "EARLY_EXIT"),
    Script("CTestNoMatch", "ctest", "NOTHING_MATCHED", {{"CTestTestfile.cmake", ""}}),
};

Situation Junit(const std::string& name, const std::string& script, const std::string& expected,
                const Files& files = kPython) {
  return {.name = name,
          .files = files,
          .argv = {"sh", "-c", script},
          .expected = expected,
          .junit_path = "out.xml"};
}

Situation Written(const std::string& name, const std::string& cases, const std::string& expected) {
  return Junit(name, "cp given.xml out.xml; exit 1", expected,
               {{"given.xml", "<testsuite>" + cases + "</testsuite>"}});
}

const std::string kPytestXml = kPytest + "--junitxml=out.xml ";
const std::string kCTestXml = "ctest --output-junit out.xml";

const std::vector<Situation> kJunit = {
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
    Junit("CTestBinaryMissing", kCTestXml, "SKIPPED",
          {{"CTestTestfile.cmake", "add_test(a gone)"}}),
    Written("JavaException",
            R"(<testcase classname="T" name="a"><error type="java.lang.IllegalStateException"/>)"
            "</testcase>",
            "failed [T::a] exception java.lang.IllegalStateException"),
    Written("PassedOnARerun", R"(<testcase name="a"><flakyFailure/></testcase>)", "NO_REPORT"),
    Written("FileStandsInForTests", R"(<testcase name="test/a.js"/>)", "NOTHING_MATCHED"),
    Written("HookFailed", R"(<testcase name="a"><failure type="hookFailed"/></testcase>)",
            "FIXTURE_ERROR hookFailed"),
};

FAULTLINE_SITUATIONS(Launchers, kLaunchers);
FAULTLINE_SITUATIONS(Plain, kPlain);
FAULTLINE_SITUATIONS(Hidden, kHidden);
FAULTLINE_SITUATIONS(Junit, kJunit);

}  // namespace
}  // namespace faultline::testing
