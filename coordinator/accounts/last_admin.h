// Keeps a tenant from locking itself out.
#pragma once

#include <functional>
#include <string>

#include "coordinator/core/batch.h"

namespace faultline::coordinator {

// For a change that takes the tokens for which `is_lost` holds from a user with this role.
// FailedPrecondition if that is admin or operator, and no valid token of such a role would be left.
absl::Status CheckNotLastAdmin(const Batch& batch, const std::string& tenant, v1::Role role,
                               const std::function<bool(const v1::Token&)>& is_lost);

}  // namespace faultline::coordinator
