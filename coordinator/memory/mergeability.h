#pragma once

#include "faultline/v1/memory.pb.h"

namespace faultline::coordinator {

// Derives the state of each of a commit's ended checks from its verdict, its waiver and the
// repository's settings, and sets whether the commit may be merged. Only whether a check is running
// is taken from its stored state.
v1::Checks EvaluateChecks(v1::Checks checks, const v1::KnownRepository& repository);

}  // namespace faultline::coordinator
