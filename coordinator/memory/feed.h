// A tenant's activity feed.
#pragma once

#include <functional>
#include <string>

#include "coordinator/core/batch.h"
#include "faultline/v1/memory.pb.h"

namespace faultline::coordinator {

// Numbers and timestamps the event, and appends it to the tenant's feed.
absl::Status PublishActivity(Batch& batch, const std::string& tenant, v1::Activity event);

// Called once for each activity event, in order, in the batch that adds the event. Its own writes,
// such as an outbox entry, are therefore committed together with the event. Must not read a clock
// or do I/O.
using FeedSubscriber =
    std::function<absl::Status(const std::string& tenant, const v1::Activity& event, Batch& batch)>;

}  // namespace faultline::coordinator
