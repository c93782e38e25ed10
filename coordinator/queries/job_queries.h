// Reading jobs, straight from the store and without the loop.
#pragma once

#include <string>

#include "coordinator/store/keys.h"
#include "coordinator/store/store.h"
#include "faultline/v1/job_service.pb.h"

namespace faultline::coordinator {

absl::StatusOr<v1::Job> GetJob(const Store& store, const JobId& id);

absl::StatusOr<v1::ListJobsResponse> ListJobs(const Store& store, const std::string& tenant,
                                              const v1::ListJobsRequest& request);

}  // namespace faultline::coordinator
