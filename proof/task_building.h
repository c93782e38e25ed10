// What plans have in common before their first run: the code and the command under test.
#pragma once

#include <optional>
#include <string_view>

#include "proof/plan.h"

namespace faultline::proof {

// Resolves the fix, and notes its commit and warnings in the findings. Null while waiting.
const v1::Fix* ResolveFix(Planner& planner, const v1::FixSpec& spec);

// Likewise for any revision, or for the default branch if it is empty. The commit is noted only if
// the findings have none yet.
const v1::Revision* ResolveRevision(Planner& planner, std::string_view revision);

// A refusal if neither the job nor the project names a test command.
Decision RequireCommand(const v1::JobSpec& spec, const v1::Project& project);

// A run of the job's command, or else the project's, on this tree.
v1::RunTask RunOn(v1::TreeSpec tree, const v1::JobSpec& spec, const v1::Project& project);

// The commit with the drafts on it.
v1::TreeSpec WithDrafts(std::string_view commit, const v1::FixSpec& spec);

// The commit with the fix's test files on it, and then the drafts.
v1::TreeSpec WithTests(std::string_view commit, const v1::Fix& fix, const v1::FixSpec& spec);

// What the job's command declares, or else the project.
v1::FailsBy FailsByOf(const v1::JobSpec& spec, const v1::Project& project);

}  // namespace faultline::proof
