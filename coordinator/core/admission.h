// Whether a tenant may have another job.
#pragma once

#include <cstdint>
#include <string>

#include "coordinator/core/ledger.h"
#include "coordinator/core/options.h"
#include "scheduler/queue.h"

namespace faultline::coordinator {

// A refusal, or else a warning for the job, which may be empty.
absl::StatusOr<std::string> AdmitJob(const Standing& standing, scheduler::Priority priority,
                                     uint32_t open_jobs, const CoreOptions& options);

scheduler::Allowance AllowanceOf(const Standing& standing, const CoreOptions& options);

}  // namespace faultline::coordinator
