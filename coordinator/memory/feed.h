// A tenant's activity feed.
#pragma once

#include <functional>
#include <string>

#include "coordinator/core/batch.h"
#include "faultline/v1/memory.pb.h"

namespace faultline::coordinator {

// Gives the event its number and time, and adds it in the batch of its cause.
absl::Status PublishActivity(Batch& batch, const std::string& tenant, v1::Activity event);

// Sees each event once, in order, in the batch that adds it. So what it writes, such as an entry in
// an outbox, is on disk exactly if the event is. Pure, like the rest of the core.
using FeedSubscriber =
    std::function<absl::Status(const std::string& tenant, const v1::Activity& event, Batch& batch)>;

}  // namespace faultline::coordinator
