// Which of the guards and gates that users start count as their head's check. A user chooses the
// base, the variables and the runner, and so could otherwise make any change pass.
#pragma once

#include <optional>
#include <string>

#include "coordinator/core/batch.h"
#include "faultline/v1/memory.pb.h"

namespace faultline::coordinator {

// Why an ended job may not become the check, in a clause. Nothing if it may. `check` is the present
// one, which may be this very job's.
absl::StatusOr<std::optional<std::string>> WhyNotTheCheck(const JobRecords& job,
                                                          const v1::Check& check,
                                                          const v1::KnownRepository& repository,
                                                          Batch& batch);

}  // namespace faultline::coordinator
