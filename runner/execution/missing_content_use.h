// Detects runs that depend on a submodule or a Git LFS file that the checkout lacks.
#pragma once

#include <initializer_list>
#include <map>
#include <optional>
#include <string>

#include "faultline/v1/run.pb.h"
#include "runner/overlay/checkout.h"
#include "runner/trace/trace.h"

namespace faultline::runner {

// Checks whether a run may depend on one of the paths in `missing_content`, which maps each path
// that the checkout lacks to the reason. That is so if the `setup` script lists the path as an
// input, if a trace (the record of the paths that a command used) shows its use, or if a trace is
// incomplete. Neither a pass nor a failure then says anything about the real tree, so the function
// returns a did-not-run result. Otherwise it returns nullopt.
std::optional<v1::RunResult> CheckMissingContentUse(
    const std::map<std::string, std::string>& missing_content, const v1::Setup& setup,
    std::initializer_list<const Trace*> traces);

// Makes the same check for the missing paths that another runner might be able to fetch, which are
// listed in `checkout.declining_errors`. If the run may depend on one, returns that path's error,
// which sends the task to another runner.
absl::Status DeclineIfMissingContentUsed(const Checkout& checkout, const v1::Setup& setup,
                                         std::initializer_list<const Trace*> traces);

}  // namespace faultline::runner
