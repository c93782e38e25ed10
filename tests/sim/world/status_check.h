#pragma once

#include <map>
#include <string>

#include "tests/sim/world/world.h"

namespace faultline::sim {

// If `key` is a commit's checks or a memory test, checks that its status matches its repository and
// the job that it names.
void CheckStatus(const std::string& key, const coordinator::Reader& disk,
                 const std::map<JobId, JobRecords>& jobs, Timeline& timeline);

}  // namespace faultline::sim
