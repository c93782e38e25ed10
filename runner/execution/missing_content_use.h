#pragma once

#include <initializer_list>
#include <map>
#include <optional>
#include <string>

#include "faultline/v1/run.pb.h"
#include "runner/overlay/checkout.h"
#include "runner/trace/trace.h"

namespace faultline::runner {

// `gaps` are a checkout's. If `setup` has one among its inputs, or one of the traced steps used one
// or may have, then neither a pass nor a failure says anything of the real tree. Returns the result
// that says so.
std::optional<v1::RunResult> CheckMissingContentUse(
    const std::map<std::string, std::string>& missing_content, const v1::Setup& setup,
    std::initializer_list<const Trace*> traces);

// The error that declines the task, if the same holds of one of the checkout's `declining_errors`.
absl::Status DeclineIfMissingContentUsed(const Checkout& checkout, const v1::Setup& setup,
                                         std::initializer_list<const Trace*> traces);

}  // namespace faultline::runner
