#include "tests/runner/conformance/conformance.h"

namespace faultline::testing {
namespace {

// A plain program reports only an exit code, so it has no early exit.
ToolUnderTest CProgram(const std::string& name, const std::string& command) {
  return {.name = name,
          .files = {{"tests/check.c",
                     "#include <assert.h>\n#include <signal.h>\n#include <stdio.h>\n"
                     "#include <unistd.h>\nTOP\nint main(void) { BODY; return 0; }\n"},
                    {"CTestTestfile.cmake",
                     "add_test(fee ./check)\n"
                     "set_tests_properties(fee PROPERTIES SKIP_RETURN_CODE 77)\n"}},
          .command = "cc -o check tests/check.c && " + command,
          .assertion = {.body = "assert(8 == 0)"},
          .nothing_matched = kImpossible,
          .skipped = Variant{.body = "return 77"},
          .build_error = Variant{.body = "x = ("},
          .import_error = Variant{.top = "#include \"gone.h\""},
          .fixture_error = kImpossible,
          .teardown_error = kImpossible,
          .new_name = Variant{.body = "tax()"},
          .crash = Variant{.body = "raise(SIGSEGV)"},
          .timeout = Variant{.body = "fopen(\"hanging\", \"w\"); pause()"},
          .early_exit = kImpossible,
          .early_failing_exit = kImpossible};
}

ToolUnderTest StaticProgram() {
  ToolUnderTest tool = CProgram("StaticProgram", "");
  tool.command = "cc -c tests/check.c && cc -static check.o && ./a.out";
  return tool;
}

ToolUnderTest CTest() {
  ToolUnderTest tool = CProgram("CTest", "ctest OPTIONS");
  tool.nothing_matched = {.options = "-R other"};
  return tool;
}

// GoogleTest takes seconds to compile, so the variants select cases of a prebuilt program.
ToolUnderTest GoogleTest(const std::string& name, const std::string& command) {
  const fs::path source = SourceFolder() / "tests/runner/tools/sample/sample.cc";
  const std::string sample = BuildFolder() / "tests/bin/googletest_sample";
  return {.name = name,
          .files = {{"sample.cc", Must(ReadFile(source))},
                    {"filter", "BODY"},
                    {"other.cc", "TOP\n"},
                    {"CTestTestfile.cmake", "add_test(fee ./sample --gtest_filter=BODY)\n"}},
          .command = "c++ -c other.cc && cp '" + sample + "' sample && " + command,
          .no_op = "Body.Passes",
          .assertion = {.body = "Body.Asserts"},
          .nothing_matched = Variant{.body = "Other.*"},
          .skipped = Variant{.body = "Body.Skips"},
          .build_error = Variant{.top = "int"},
          .import_error = Variant{.top = "#include \"gone.h\""},
          .fixture_error = Variant{.body = "SetUpAsserts.*"},
          .teardown_error = Variant{.body = "TearDownAsserts.*"},
          .new_name = Variant{.top = "int fee = tax();"},
          .crash = Variant{.body = "Body.Aborts"},
          .timeout = Variant{.body = "Body.Hangs"},
          .early_exit = Variant{.body = "Body.Exits"},
          .early_failing_exit = Variant{.body = "Body.ExitsWithAFailure"}};
}

FAULTLINE_CONFORMANCE(Cpp, CProgram("Program", "./check"), StaticProgram(), CTest(),
                      GoogleTest("GoogleTest", "./sample --gtest_filter=\"$(cat filter)\""),
                      GoogleTest("GoogleTestUnderCTest", "ctest"));

}  // namespace
}  // namespace faultline::testing
