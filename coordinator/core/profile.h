// Validates runners' profiles (what each says it can do) and converts them to scheduler offers.
#pragma once

#include "absl/status/status.h"
#include "faultline/v1/runner_service.pb.h"
#include "scheduler/matching.h"

namespace faultline::coordinator {

// Returns InvalidArgument if the request's capabilities, repositories, leases or declines exceed
// the limits in runner_service.proto. Call it before the request reaches the event loop.
absl::Status CheckExchangeLimits(const v1::ExchangeRequest& request);

// Sets the offer's labels, capabilities and repositories from the profile. `offer.tenant` must be
// set.
void ApplyProfile(const v1::RunnerProfile& profile, scheduler::Offer& offer);

}  // namespace faultline::coordinator
