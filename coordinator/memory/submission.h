#pragma once

#include "coordinator/core/core.h"

namespace faultline::coordinator {

// Creates a caller's job, with whatever its spec takes from the memory. The request must have been
// validated.
absl::StatusOr<v1::Job> SubmitJob(const Caller& caller, const v1::CreateJobRequest& request,
                                  Turn& turn);

}  // namespace faultline::coordinator
