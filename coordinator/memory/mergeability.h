#pragma once

#include "faultline/v1/memory.pb.h"

namespace faultline::coordinator {

// A stored check is only running or not. This gives each ended one the state that follows from its
// verdict, its waiver and the repository's settings, and says whether the commit may be merged.
v1::Checks EvaluateChecks(v1::Checks checks, const v1::KnownRepository& repository);

}  // namespace faultline::coordinator
