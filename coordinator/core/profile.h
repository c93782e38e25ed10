// What a runner declares and reports in an exchange.
#pragma once

#include "absl/status/status.h"
#include "faultline/v1/runner_service.pb.h"
#include "scheduler/matching.h"

namespace faultline::coordinator {

// Bad input if the request's offers, repositories, leases or declines are past the limits that
// runner_service.proto states. For the edge, before the request reaches the loop.
absl::Status CheckExchangeLimits(const v1::ExchangeRequest& request);

// Replaces what the offer had from an earlier profile. Requires that its tenant is set.
void ApplyProfile(const v1::RunnerProfile& profile, scheduler::Offer& offer);

}  // namespace faultline::coordinator
