#pragma once

#include <map>
#include <string>

#include "tests/sim/world/world.h"

namespace faultline::sim {

// If the key is that of a commit's checks or of a memory test, checks that the record says what is
// true of its repository and of the job that it names.
void CheckStatus(const std::string& key, const coordinator::Reader& disk,
                 const std::map<JobId, JobRecords>& jobs, Timeline& timeline);

}  // namespace faultline::sim
