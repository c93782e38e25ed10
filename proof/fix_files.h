// A fix's files are first sorted by their names. Runs can show that one has another role.
#pragma once

#include <string>
#include <vector>

#include "proof/plan.h"

namespace faultline::proof {

using Paths = std::vector<std::string>;

// Has the run observe these paths, as far as the limit on watched paths allows.
void WatchPaths(const Paths& paths, v1::RunTask& task);

// Those of `paths` that the run may have read, or looked for in vain or in a listing. A path that
// `task` did not watch, or that the run could not observe, is among them.
Paths MayHaveRead(const Paths& paths, const v1::RunTask& task, const v1::RunResult& run);
Paths MayHaveSought(const Paths& paths, const v1::RunTask& task, const v1::RunResult& run);

// The source files of the fix that `green`, a passing run of the command, ran as tests.
Paths SourceRunAsTests(const v1::Fix& fix, const v1::TestCommand& command,
                       const v1::RunResult& green);

// The fix with these files as test files, and not as source.
v1::Fix WithTestFiles(v1::Fix fix, const Paths& paths);

// The task with these files as they are before the fix, or without them if they are not there.
v1::RunTask WithOldFiles(v1::RunTask task, const v1::Fix& fix, const Paths& paths);

// Uploads of those of the files that the fix commit holds. Null while waiting.
const v1::KeptFiles* KeepFiles(Planner& planner, const v1::Fix& fix, const Paths& paths);

}  // namespace faultline::proof
