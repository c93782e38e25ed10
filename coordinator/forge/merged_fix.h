// Finding an incident's fix from a merged pull request.
#pragma once

#include <cstdint>
#include <optional>

#include "coordinator/forge/interface/repository_client.h"
#include "faultline/v1/memory.pb.h"

namespace faultline::coordinator {

// Returns the tip of the base branch just after and just before the pull request was merged,
// squashed, rebased or fast-forwarded. Returns nullopt if the pull request is not merged.
absl::StatusOr<std::optional<v1::IncidentFix>> FindMergedFix(uint32_t pull_request,
                                                             forge::RepositoryClient& repository);

}  // namespace faultline::coordinator
