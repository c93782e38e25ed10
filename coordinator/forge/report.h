// How a guard or a gate is shown on a forge.
#pragma once

#include <string>

#include "coordinator/forge/github/repository_api.h"
#include "faultline/v1/job.pb.h"
#include "faultline/v1/memory.pb.h"

namespace faultline::coordinator {

inline const std::string kGuardCheck = "faultline/guard";
inline const std::string kGateCheck = "faultline/gate";

struct Report {
  // One of the two above.
  std::string name;
  std::string commit;
  v1::Check check;
  // The check's job, for its findings. Empty if there is none.
  v1::Job job;
};

// With all of its annotations, which may be more than one request can carry.
github::v1::CheckRun CheckRunOf(const Report& report);
github::v1::Status StatusOf(const Report& report);

// As a check run for an App, and else as a commit status. It goes by what the forge already has, so
// it is safe to repeat after any failure.
absl::Status Publish(const Report& report, github::RepositoryApi& api);

}  // namespace faultline::coordinator
