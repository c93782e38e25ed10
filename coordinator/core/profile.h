// Validates a runner's profile, in which it says what it can do, and converts the profile to a
// scheduler::Offer, which the scheduler matches against tasks.
#pragma once

#include "absl/status/status.h"
#include "faultline/v1/runner_service.pb.h"
#include "scheduler/matching.h"

namespace faultline::coordinator {

// Returns InvalidArgument if a runner's poll for work exceeds the limits in runner_service.proto on
// its capabilities, its repositories, its leases or its reasons for declining a task. Call it
// before the request reaches the event loop.
absl::Status CheckExchangeLimits(const v1::ExchangeRequest& request);

// Sets the offer's labels, capabilities and repositories from the profile. `offer.tenant` must be
// set.
void ApplyProfile(const v1::RunnerProfile& profile, scheduler::Offer& offer);

}  // namespace faultline::coordinator
