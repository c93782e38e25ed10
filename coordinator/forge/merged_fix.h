// Finds the commits that fixed an incident (a recorded bug), given the pull request that was merged
// for it.
#pragma once

#include <cstdint>
#include <optional>

#include "coordinator/forge/interface/repository_client.h"
#include "faultline/v1/memory.pb.h"

namespace faultline::coordinator {

// Returns the fix that a pull request made: `revision` is the tip of the base branch just after the
// merge, and `before` is its tip just before. The pull request may have been merged, squashed,
// rebased or fast-forwarded. Returns nullopt if it is not merged.
absl::StatusOr<std::optional<v1::IncidentFix>> FindMergedFix(uint32_t pull_request,
                                                             forge::RepositoryClient& repository);

}  // namespace faultline::coordinator
