// Validation of requests. It runs before a request reaches the event loop, so code in the loop can
// trust its input.
#pragma once

#include "absl/status/status.h"
#include "faultline/v1/job_service.pb.h"
#include "faultline/v1/runner_service.pb.h"

namespace faultline::coordinator {

// Returns InvalidArgument if any time, duration or enum value in a parsed request is out of range.
// The exception is a task's result in an ExchangeRequest (the long poll in which a runner reports
// results and renews its leases). An invalid result there is replaced by an infrastructure error
// (`fault`), so that the call succeeds and the runner keeps the leases on its other tasks.
absl::Status CheckRequestFields(google::protobuf::Message& request);

absl::Status Validate(const v1::CreateJobRequest& request);
absl::Status Validate(const v1::CancelJobRequest& request);
absl::Status Validate(const v1::ExchangeRequest& request);

}  // namespace faultline::coordinator
