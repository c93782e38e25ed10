#include "tests/runner/conformance/conformance.h"

namespace faultline::testing {
namespace {

ToolUnderTest GoTest() {
  return {
      .name = "GoTest",
      .files = {{"go.mod", "module shop\n\ngo 1.19\n"},
                {"shop.go", "package shop\n\nconst fee = 8\n"},
                {"shop_test.go",
                 "package shop\n\nimport (\"os\"; \"syscall\"; \"testing\"; \"time\")\nTOP\n"
                 "var _, _ = syscall.Exit, time.Sleep\n"
                 "func TestMain(m *testing.M) { SETUP; code := m.Run(); TEARDOWN; os.Exit(code) }\n"
                 "func TestFee(t *testing.T) { BODY }\n"}},
      .command = "go test -vet=off OPTIONS ./...",
      .no_op = "_ = 0",
      .assertion = {.body = "t.Error(fee)"},
      .nothing_matched = Variant{.options = "-run Other"},
      .skipped = Variant{.body = "t.Skip()"},
      .build_error = Variant{.body = "x := "},
      .import_error = Variant{.top = "import _ \"shop/gone\""},
      .fixture_error = Variant{.setup = "panic(1)"},
      .teardown_error = Variant{.teardown = "panic(1)"},
      .new_name = Variant{.body = "tax()"},
      .crash = Variant{.body = "syscall.Kill(os.Getpid(), syscall.SIGABRT); time.Sleep(time.Hour)"},
      .timeout = Variant{.body = "os.Create(\"hanging\"); time.Sleep(time.Hour)"},
      .early_exit = Variant{.body = "syscall.Exit(0)"},
      .early_failing_exit = Variant{.body = "os.Exit(1)"}};
}

FAULTLINE_CONFORMANCE(Go, GoTest());

}  // namespace
}  // namespace faultline::testing
