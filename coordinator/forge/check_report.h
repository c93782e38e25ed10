// Writes the report that a forge, such as GitHub, shows for a commit's check. There are two checks.
// The guard checks that a change brings back no known bug, and the gate that its new tests are
// sound.
#pragma once

#include <string>

#include "coordinator/forge/interface/check_report.h"
#include "faultline/v1/job.pb.h"
#include "faultline/v1/memory.pb.h"

namespace faultline::coordinator {

// The names under which a forge shows the checks.
inline const std::string kGuardCheck = "faultline/guard";
inline const std::string kGateCheck = "faultline/gate";

// `job` is the job that ran the check. The report lists its verdict for each test, and annotates
// the source lines concerned. `job` may be an empty message.
forge::CheckReport MakeCheckReport(const std::string& name, const std::string& commit,
                                   const v1::Check& check, const v1::Job& job);

}  // namespace faultline::coordinator
