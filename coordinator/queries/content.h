// Logs and uploads. They are bulky and decide nothing, so they go to the store without the loop.
#pragma once

#include <cstdint>
#include <string>

#include "coordinator/store/store.h"
#include "faultline/v1/job_service.pb.h"
#include "faultline/v1/runner_service.pb.h"

namespace faultline::coordinator {

// FailedPrecondition unless the lease is current and this runner's. `runner` is a RunnerKey.
absl::Status CheckLease(const Reader& reader, const v1::LeaseId& lease, const std::string& runner,
                        uint64_t epoch);

// Not synced by itself: the batch that accepts the attempt's result syncs it too.
absl::Status AppendLog(Store& store, const v1::AppendLogRequest& request);

absl::StatusOr<v1::ReadLogResponse> ReadLog(const Store& store, const std::string& tenant,
                                            const v1::ReadLogRequest& request);

// Returns the digest.
absl::StatusOr<std::string> PutUpload(Store& store, const std::string& tenant,
                                      const std::string& content);

absl::StatusOr<std::string> GetUpload(const Reader& reader, const std::string& tenant,
                                      const std::string& digest);

}  // namespace faultline::coordinator
