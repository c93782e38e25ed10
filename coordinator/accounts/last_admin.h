// Prevents a tenant from losing its last admin or operator.
#pragma once

#include <functional>
#include <string>

#include "coordinator/core/batch.h"

namespace faultline::coordinator {

// Checks a change that invalidates the tokens matched by `is_lost`, which belong to a user with
// `role`. Returns FailedPrecondition if that role is admin or operator and no other valid token
// with at least that role would remain.
absl::Status CheckNotLastAdmin(const Batch& batch, const std::string& tenant, v1::Role role,
                               const std::function<bool(const v1::Token&)>& is_lost);

}  // namespace faultline::coordinator
