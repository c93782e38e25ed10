// Validation of requests. It runs before a request reaches the event loop, so code in the loop can
// trust its input.
#pragma once

#include "absl/status/status.h"
#include "faultline/v1/job_service.pb.h"
#include "faultline/v1/runner_service.pb.h"

namespace faultline::coordinator {

// Applies CheckFieldRanges to any parsed request. In an exchange (a runner's long poll), an invalid
// result is replaced by an infrastructure error instead, so that the runner keeps its other leases.
absl::Status CheckRequestFields(google::protobuf::Message& request);

absl::Status Validate(const v1::CreateJobRequest& request);
absl::Status Validate(const v1::CancelJobRequest& request);
absl::Status Validate(const v1::ExchangeRequest& request);

}  // namespace faultline::coordinator
