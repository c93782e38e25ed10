#include "tests/runner/conformance/conformance.h"

namespace faultline::testing {
namespace {

ToolUnderTest RustTool(const std::string& name, const std::string& command) {
  return {.name = name,
          .files = {{"Cargo.toml", "[package]\nname = 'shop'\nversion = '0.1.0'\n"},
                    {"src/lib.rs", "pub const FEE: i32 = 8;\n#[test]\nTOP\nfn fee() { BODY }\n"}},
          .command = command,
          .assertion = {.body = "assert_eq!(FEE, 0)"},
          .nothing_matched = Variant{.options = "other"},
          .skipped = Variant{.top = "#[ignore]"},
          .build_error = Variant{.body = "let"},
          .import_error = Variant{.body = "use gone::thing;"},
          .fixture_error = kImpossible,
          .teardown_error = kImpossible,
          .new_name = Variant{.body = "tax()"},
          .crash = Variant{.body = "std::process::abort()"},
          .timeout = Variant{.body = "std::fs::write(\"hanging\", \"\").unwrap(); loop {}"},
          .early_exit = Variant{.body = "std::process::exit(0)"},
          .early_failing_exit = Variant{.body = "std::process::exit(101)"}};
}

FAULTLINE_CONFORMANCE(Rust, RustTool("CargoTest", "cargo test --lib OPTIONS"),
                      RustTool("TestBinary", "rustc --test src/lib.rs -o shop && ./shop OPTIONS"));

}  // namespace
}  // namespace faultline::testing
