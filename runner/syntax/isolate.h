// Cutting a test module down, so that it loads where only its other tests need something missing.
#pragma once

#include <string>
#include <string_view>

#include "common/status.h"
#include "faultline/v1/tree.pb.h"

namespace faultline::runner {

// The module without its other tests. All that the named ones may use is unchanged and stays on its
// line; what only the others use, such as an imported name, is allowed to fail as the module loads.
// In JavaScript and TypeScript it is taken out. Bad input if the module is in another language, or
// is Python that cannot be parsed or lacks one of the tests.
absl::StatusOr<std::string> IsolateTests(const v1::IsolateTest& edit, std::string_view content);

}  // namespace faultline::runner
