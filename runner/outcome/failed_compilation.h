// Detects a test that failed only because a compiler that it started failed.
#pragma once

#include <optional>

#include "faultline/v1/run.pb.h"
#include "runner/outcome/run_facts.h"
#include "runner/trace/trace.h"

namespace faultline::runner {

// Returns a build error if the tests of the failed run `red` failed because they could not compile
// the project's own source. The error is an Obstacle: a reason to count the tests as not run rather
// than as failed. `tree` says which edits the run's files had, and `build` lists the programs that
// ran in the build before the tests. Returns nullopt if the compiler's failure may be what the
// tests test: the compiler was given a sample or generated code, the code under test started it, or
// a test checks its diagnostics.
std::optional<Obstacle> FindFailedCompilation(const RunFacts& facts, const v1::TreeSpec& tree,
                                              const Trace& build, const v1::RunResult& red);

}  // namespace faultline::runner
