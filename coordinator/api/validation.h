// Checks on requests, made at the edge so that the core sees only sound ones.
#pragma once

#include "absl/status/status.h"
#include "faultline/v1/job_service.pb.h"
#include "faultline/v1/runner_service.pb.h"

namespace faultline::coordinator {

// What every request passes once it is parsed: see CheckFieldRanges. In an exchange, a result that
// fails is replaced by a fault, so that it costs the runner none of its other leases.
absl::Status CheckRequestFields(google::protobuf::Message& request);

absl::Status Validate(const v1::CreateJobRequest& request);
absl::Status Validate(const v1::CancelJobRequest& request);
absl::Status Validate(const v1::ExchangeRequest& request);

}  // namespace faultline::coordinator
