#pragma once

#include <cstdint>
#include <optional>

#include "coordinator/forge/github/repository_api.h"
#include "faultline/v1/memory.pb.h"

namespace faultline::coordinator {

// The fix that a pull request became, with the state of its base just before: whether it was
// merged, squashed, rebased or fast-forwarded. Nothing while it is not merged.
absl::StatusOr<std::optional<v1::IncidentFix>> MergedFix(uint32_t pull_request,
                                                         github::RepositoryApi& api);

}  // namespace faultline::coordinator
