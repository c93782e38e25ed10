#pragma once

#include "faultline/v1/memory.pb.h"

namespace faultline::coordinator {

// Sets the state of a commit's two checks, and whether the commit may be merged. The checks are the
// guard (which runs the stored regression tests on a change) and the gate (which judges the
// change's own tests). Each state is derived from the check's verdict, its waiver (a person's
// decision to merge anyway) and the repository's settings. The stored state is used only to tell
// whether the check was requested and whether it is still running.
v1::Checks EvaluateChecks(v1::Checks checks, const v1::KnownRepository& repository);

}  // namespace faultline::coordinator
