// The output of test runs. Each attempt at a task has one log.
#pragma once

#include <vector>

#include "coordinator/core/caller.h"
#include "coordinator/store/piece.h"
#include "coordinator/store/store.h"
#include "faultline/v1/job_service.pb.h"
#include "faultline/v1/runner_service.pb.h"

namespace faultline::coordinator {

// Returns the part of the request's data that lies past the end of the stored log, split into
// pieces (records of the store) to write in order. Returns InvalidArgument if the log would exceed
// kMaxLogBytes.
absl::StatusOr<std::vector<Piece>> MissingLogPieces(const Reader& store,
                                                    const v1::AppendLogRequest& request);

absl::StatusOr<v1::ReadLogResponse> ReadLog(const Caller& caller, const v1::ReadLogRequest& request,
                                            const Reader& store);

}  // namespace faultline::coordinator
