// Helpers that resolve a job's commits and build its run tasks.
#pragma once

#include <optional>
#include <string_view>

#include "proof/plan.h"

namespace faultline::proof {

// Resolves the fix, and adds its commit and warnings to the findings. Returns null while waiting.
const v1::Fix* ResolveFix(Planner& planner, const v1::FixSpec& spec);

// Resolves a revision, or the default branch if it is empty. Adds its warnings to the findings, and
// its commit unless they have one. Returns null while waiting.
const v1::Revision* ResolveRevision(Planner& planner, std::string_view revision);

// Returns a refusal if neither the job nor the project names a test command, and otherwise nullopt.
Decision RequireCommand(const v1::JobSpec& spec, const v1::Project& project);

// Returns a task that runs the job's command, or else the project's, on this tree.
v1::RunTask RunOn(v1::TreeSpec tree, const v1::JobSpec& spec, const v1::Project& project);

// Returns the commit with the spec's drafts (uploaded test files) added.
v1::TreeSpec WithDrafts(std::string_view commit, const v1::FixSpec& spec);

// Returns the commit with the fix's test files added, and then the drafts.
v1::TreeSpec WithTests(std::string_view commit, const v1::Fix& fix, const v1::FixSpec& spec);

// Returns the `fails_by` (what else counts as failing, such as a crash) of the job's command, or
// else of the project.
v1::FailsBy FailsByOf(const v1::JobSpec& spec, const v1::Project& project);

}  // namespace faultline::proof
