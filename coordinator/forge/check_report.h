// Words the result of a check for a forge, such as GitHub. The guard checks that a change brings
// back no known bug, and the gate that its new tests are sound.
#pragma once

#include <string>

#include "coordinator/forge/interface/check_report.h"
#include "faultline/v1/job.pb.h"
#include "faultline/v1/memory.pb.h"

namespace faultline::coordinator {

// The names under which a forge shows the checks.
inline const std::string kGuardCheck = "faultline/guard";
inline const std::string kGateCheck = "faultline/gate";

// `job` is the check's job, whose findings are listed and annotated. It may be empty.
forge::CheckReport MakeCheckReport(const std::string& name, const std::string& commit,
                                   const v1::Check& check, const v1::Job& job);

}  // namespace faultline::coordinator
