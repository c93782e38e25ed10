// Logs. They are bulky and decide nothing, so they go to the store without the loop.
#pragma once

#include <cstddef>
#include <functional>

#include "coordinator/core/caller.h"
#include "coordinator/store/store.h"
#include "faultline/v1/job_service.pb.h"
#include "faultline/v1/runner_service.pb.h"

namespace faultline::coordinator {

// Not synced by itself: the batch that accepts the attempt's result syncs it too. It is written
// in pieces, and `pace` is called with the size of each before it is.
absl::Status WriteLog(Store& store, const v1::AppendLogRequest& request,
                      const std::function<void(std::size_t)>& pace = nullptr);

absl::StatusOr<v1::ReadLogResponse> ReadLog(const Caller& caller, const v1::ReadLogRequest& request,
                                            const Reader& store);

}  // namespace faultline::coordinator
