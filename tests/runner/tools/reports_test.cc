// Tests JUnit XML and TAP from their real producers.

#include <string>
#include <vector>

#include "tests/runner/tools/support/scenario.h"

namespace faultline::testing {
namespace {

Scenario Reporting(const std::string& name, const Files& files, const std::string& script,
                   const std::string& expected, v1::FailsBy fails_by = v1::FAILS_BY_UNSPECIFIED) {
  return {.name = name,
          .files = files,
          .argv = {"sh", "-c", script},
          .expected = expected,
          .fails_by = fails_by};
}

Scenario WithJunitIn(const std::string& path, Scenario scenario) {
  scenario.junit_path = path;
  return scenario;
}

// CTest runs one program, named "a", whose main function has this body.
Scenario UnderCTest(const std::string& name, const std::string& body, const std::string& expected,
                    v1::FailsBy fails_by = v1::FAILS_BY_UNSPECIFIED,
                    const std::string& flags = "") {
  const Files files = {
      {"tests/a.c", "#include <assert.h>\n#include <unistd.h>\nint main(void) { " + body + " }"},
      {"CTestTestfile.cmake", "add_test(a ./a)"}};
  return WithJunitIn(
      "out.xml",
      Reporting(name, files, "cc tests/a.c -o a && ctest --output-junit out.xml " + flags, expected,
                fails_by));
}

const std::string kSegfault = "*(volatile int*)0 = 0;";
const std::string kFailingSuite =
    "<testsuite name='s'><testcase name='b'><failure message='assert 0'/></testcase></testsuite>";
const Files kSuites = {{"a.in", "<testsuite name='s'><testcase name='a'/></testsuite>"},
                       {"b.in", kFailingSuite},
                       {"out/committed.xml", kFailingSuite}};

const std::vector<Scenario> kJunitFiles = {
    UnderCTest("Assertion", "assert(0);", "failed [a] assertion at tests/a.c:3"),
    UnderCTest("AssertionInTheSource", "\n#line 1 \"fee.c\"\nassert(0);", "CRASH SIGABRT"),
    UnderCTest("MissingCommand", "return 127;", "TOOL_MISSING"),
    UnderCTest("Crash", kSegfault, "CRASH SIGSEGV"),
    UnderCTest("DeclaredCrash", kSegfault, "failed [a] crash SIGSEGV", v1::FAILS_BY_CRASH),
    UnderCTest("SilentCrash", kSegfault, "CRASH SIGSEGV", {}, "> /dev/null"),
    UnderCTest("Timeout", "pause();", "TIMEOUT", {}, "--timeout 0.2"),
    UnderCTest("DeclaredTimeout", "pause();", "failed [a] timeout", v1::FAILS_BY_TIMEOUT,
               "--timeout 0.2"),
    WithJunitIn("out",
                Reporting("Folder", kSuites,
                          "cp a.in out/a.xml; cp b.in out/b.xml; echo '<x/>' > out/x.xml; false",
                          "failed [s::b] assertion; passed [s::a]")),
    WithJunitIn("**/*.xml", Reporting("Committed", kSuites, "cp a.in a.xml", "passed [s::a]")),
    WithJunitIn("out.xml",
                Reporting("EmptyAfterALoadError", {{"spec/a_spec.rb", "require 'gone'"}},
                          "echo '<testsuite tests=\"0\"/>' > out.xml; rspec", "COLLECTION_ERROR")),
    WithJunitIn("out", Reporting("OnlyCommitted", kSuites, "false", "NO_REPORT")),
    WithJunitIn("out",
                Reporting("OneIsCutShort", kSuites,
                          "cp b.in out/b.xml; head -c 20 a.in > out/a.xml; false", "NO_REPORT")),
};

Scenario Perl(const std::string& name, const std::string& body, const std::string& expected,
              v1::FailsBy fails_by = v1::FAILS_BY_UNSPECIFIED) {
  return Reporting(name, {{"t/a.t", "use Test::More;\n" + body + ";\ndone_testing;\n"}},
                   "perl t/a.t || exit 1", expected, fails_by);
}

Scenario Bats(const std::string& name, const std::string& source, const std::string& expected) {
  return Reporting(name, {{"test/a.bats", source}}, "bats test", expected);
}

const std::vector<Scenario> kTap = {
    Perl("PerlPasses", "ok 1, 'a'", "passed [a]"),
    Perl("PerlFails", "is 8, 0, 'a'", "failed [a] assertion at t/a.t:2"),
    Perl("PerlDies", "ok 0, 'a'; die", "EARLY_EXIT"),
    Perl("PerlCannotLoad", "use_ok 'Gone'", "IMPORT_ERROR at t/a.t:2"),
    Reporting(
        "PerlModuleDoesNotCompile",
        {{"Fee.pm", "sub fee { ( }"},
         {"t/a.t",
          "use Test::More;\nok eval { require './Fee.pm' }, 'a' or diag $@;\ndone_testing;\n"}},
        "perl t/a.t", "IMPORT_ERROR at t/a.t:2"),
    Reporting("PerlModuleDoesNotCompileUnderProve",
              {{"lib/Fee.pm", "sub fee { ( }"}, {"t/a.t", "use Fee;\n"}}, "prove -l t",
              "COLLECTION_ERROR", v1::FAILS_BY_EXIT_CODE),
    Perl("PerlCrashes", "plan tests => 1; kill 'SEGV', $$", "CRASH SIGSEGV"),
    Bats("BatsFails", "@test a {\n  false\n}\n", "failed [a] assertion at test/a.bats:2"),
    Bats("BatsSkips", "@test a {\n  skip\n}\n", "SKIPPED"),
    Bats("BatsTeardown", "teardown() {\n  false\n}\n@test a {\n  true\n}\n",
         "FIXTURE_ERROR at test/a.bats:2"),
    Bats("BatsMissingCommand", "@test a {\n  gone\n}\n", "TOOL_MISSING at test/a.bats:2"),
    Reporting("ShellScriptMissesACommand",
              {{"test/a.sh", "echo 1..1\n[ \"$(gone)\" = yes ] || echo not ok 1; exit 1\n"}},
              "sh test/a.sh", "TOOL_MISSING at test/a.sh:2"),
    {.name = "AbortAfterAFailure",
     .argv = {"sh", "-c", "echo 1..1; echo not ok 1 a; kill -ABRT $$"},
     .expected = "failed [a] assertion"},
};

FAULTLINE_SCENARIOS(JunitFiles, kJunitFiles);
FAULTLINE_SCENARIOS(Tap, kTap);

}  // namespace
}  // namespace faultline::testing
