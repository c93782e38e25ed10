// Cutting a test module down, so that it loads where only its other tests need something missing.
#pragma once

#include <string>
#include <string_view>

#include "common/status.h"
#include "faultline/v1/tree.pb.h"

namespace faultline::runner {

// The module with only the named tests and all that they may use. What is kept stays on its line.
// Bad input if the module is not Python, cannot be parsed, or lacks one of the tests.
absl::StatusOr<std::string> IsolateTests(const v1::IsolateTest& edit, std::string_view content);

}  // namespace faultline::runner
