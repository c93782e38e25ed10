// Reclassifies a fix's files as source or tests. The runner classifies them by name, but runs can
// show that a file has another role.
#pragma once

#include <string>
#include <vector>

#include "proof/plan.h"

namespace faultline::proof {

using Paths = std::vector<std::string>;

// Has the runner record whether the run uses these paths. A task watches at most kMaxWatchedPaths.
void WatchPaths(const Paths& paths, v1::RunTask& task);

// Both functions return a subset of `paths`. MayHaveRead returns those that the run may have read.
// MayHaveSought returns those that it may have looked up without finding, or whose folder it
// listed. A path is always included if its use is unknown, because `task` did not watch it or the
// runner could not observe the run.
Paths MayHaveRead(const Paths& paths, const v1::RunTask& task, const v1::RunResult& run);
Paths MayHaveSought(const Paths& paths, const v1::RunTask& task, const v1::RunResult& run);

// Returns the fix's source files that `green`, a passing run of the command, ran as tests.
Paths SourceRunAsTests(const v1::Fix& fix, const v1::TestCommand& command,
                       const v1::RunResult& green);

// Returns the fix with these files reclassified as test files.
v1::Fix WithTestFiles(v1::Fix fix, const Paths& paths);

// Returns the task with these files restored to their state before the fix. Files that did not
// exist then are deleted.
v1::RunTask WithOldFiles(v1::RunTask task, const v1::Fix& fix, const Paths& paths);

// Has a runner upload the fix commit's version of each of `paths` to the coordinator. Paths that
// the commit lacks are skipped. Returns null while waiting for the runner.
const v1::KeptFiles* KeepFiles(Planner& planner, const v1::Fix& fix, const Paths& paths);

}  // namespace faultline::proof
