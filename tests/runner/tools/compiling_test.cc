// Tests the outcomes of tests that start a compiler themselves.

#include <string>
#include <vector>

#include "tests/runner/tools/support/scenario.h"

namespace faultline::testing {
namespace {

constexpr const char* kBadC = "int main(void) { return totl; }\n";
constexpr const char* kIncludingC = "#include \"../fee.h\"\n";
// Stands in for an installed tsc that finds a type error.
constexpr const char* kFailingTsc = "#!/usr/bin/env node\nprocess.exit(2);\n";
constexpr const char* kTsc = "test/node_modules/.bin/tsc";
constexpr const char* kRedAtLine3 = "failed [a] assertion at test/a.bats:3";

// Returns a bats test that runs `command`, and then has `check` on line 3.
Scenario Running(const std::string& name, Files files, const std::string& command,
                 const std::string& expected, const std::string& spliced = "",
                 const std::string& check = "[ $status = 0 ]") {
  files["test/a.bats"] = "@test a {\n  run " + command + "\n  " + check + "\n}\n";
  return {.name = name,
          .files = files,
          .argv = {"bats", "test"},
          .expected = expected,
          .spliced = spliced};
}

const std::vector<Scenario> kCompiling = {
    Running("Source", {{"fee.c", kBadC}}, "cc fee.c", "BUILD_ERROR"),
    Running("SourceThatDoesNotLink",
            {{"fee.c", "int tax(void);\nint main(void) { return tax(); }\n"},
             {"Makefile", "fee: fee.o\n"}},
            "make", "BUILD_ERROR"),
    Running("BrokenSourceWithAWrittenMain", {{"fee.c", kBadC}},
            "sh -c 'touch /tmp/a.c; cc /tmp/a.c fee.c && ./a.out'", "BUILD_ERROR", "fee.c",
            "[ \"$output\" = 0 ]"),
    Running("BrokenHeader", {{"fee.h", kBadC}, {"test/a.c", kIncludingC}}, "cc test/a.c",
            "BUILD_ERROR", "fee.h"),
    Running("BrokenHeaderAfterAProbe", {{"fee.h", kBadC}, {"test/a.c", kIncludingC}},
            "sh -c 'cc -E - </dev/null; cc test/a.c && ./a.out'; echo \"$output\"",
            "BUILD_ERROR at fee.h:1 missing totl", "fee.h", "[ \"$output\" = 0 ]"),
    Running("BrokenGoProgram",
            {{"go.mod", "module fee\n"}, {"fee.go", "package main\nfunc main() { totl() }\n"}},
            "go run .", "BUILD_ERROR", "fee.go"),
    Running("HeaderOnlyLibrary", {{"fee.h", kBadC}, {"test/a.c", kIncludingC}}, "cc test/a.c",
            "BUILD_ERROR"),
    Running("HeaderOnTheIncludePath",
            {{"include/fee.h", kBadC},
             {"test/help.h", "#include <fee.h>\n"},
             {"test/a.c", "#include \"help.h\"\n"}},
            "cc -I include test/a.c", "BUILD_ERROR"),
    Running("HeaderWithAWrittenMain", {{"fee.h", kBadC}},
            "sh -c 'echo \"#include <fee.h>\" | cc -I\"$PWD\" -x c -'; echo \"$output\"",
            "BUILD_ERROR missing totl"),
    Running("TypeScriptProject", {{"tsconfig.json", "{}"}, {"src/fee.ts", ""}, {kTsc, kFailingTsc}},
            kTsc, "BUILD_ERROR"),
    Running("BrokenTypeScriptProject",
            {{"shop/tsconfig.json", "{}"}, {"shop/fee.ts", ""}, {kTsc, kFailingTsc}},
            std::string(kTsc) + " -p shop", "BUILD_ERROR", "shop/fee.ts", "[ -e shop/fee.js ]"),
    Running("ImportedTypeScriptModule",
            {{"fee.ts", ""}, {"test/a.ts", "import { fee } from '../fee';"}, {kTsc, kFailingTsc}},
            std::string(kTsc) + " test/a.ts", "BUILD_ERROR"),
    Running("TypeScriptProjectOfSamples",
            {{"fee.ts", ""}, {"test/tsconfig.json", "{}"}, {"test/a.ts", ""}, {kTsc, kFailingTsc}},
            std::string(kTsc) + " -p test", kRedAtLine3),
    Running(
        "GeneratedCodeWithAHeader", {{"runtime.h", "int tax;\n"}},
        "sh -c 'printf \"#include <runtime.h>\\ntotl\" > out.c; cc -I. out.c'; echo \"$output\"",
        kRedAtLine3),
    Running(
        "GeneratedHeaderBesideAHeader",
        {{"fee.h", "int tax;\n"}, {"test/a.c", std::string(kIncludingC) + "#include \"out.h\"\n"}},
        "sh -c 'echo \"int fee = totl;\" > test/out.h; cc test/a.c'; echo \"$output\"",
        kRedAtLine3),
    Running("ExpectedRejectionBesideARealFailureOfAHeader",
            {{"fee.h", "int main(void) { return 8; }\n"},
             {"test/a.c", kIncludingC},
             {"test/bad.c", std::string(kIncludingC) + "totl"}},
            "sh -c '! cc test/bad.c && cc test/a.c && ./a.out'", kRedAtLine3),
    Running("ExpectedRejectionWithAnotherMessage", {{"fee.h", kBadC}, {"test/a.c", kIncludingC}},
            "cc test/a.c", kRedAtLine3, "fee.h", "echo \"$output\" | grep -q 'too large'"),
    Running("ExpectedRejectionBesideARealFailure",
            {{"fee.c", "int main(void) { return 8; }\n"}, {"test/bad.c", "totl"}},
            "sh -c '! cc test/bad.c fee.c && cc fee.c && ./a.out'", kRedAtLine3, "fee.c"),
    Running("WrapperOfACompiler",
            {{"wrap", "#!/bin/sh\ncc \"$@\" --wrong\n"}, {"hello.c", "int main(void) {}\n"}},
            "./wrap hello.c", kRedAtLine3, "wrap"),
    Running("SampleGivenToACompilerOfTheSameLanguage",
            {{"wrap.js", ""}, {"test/a.ts", ""}, {"test/tsc", "#!/bin/sh\nexit 1\n"}},
            "test/tsc test/a.ts", kRedAtLine3, "wrap.js"),
    Running("GeneratedCode", {{"generate.sh", "echo totl\n"}, {"runtime.c", "int tax;\n"}},
            "sh -c 'sh generate.sh > out.c; cc out.c runtime.c'", kRedAtLine3, "generate.sh"),
};

FAULTLINE_SCENARIOS(Compiling, kCompiling);

}  // namespace
}  // namespace faultline::testing
