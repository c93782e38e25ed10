// Helpers that resolve a job's commits and build its run tasks.
#pragma once

#include <optional>
#include <string_view>

#include "proof/plan.h"

namespace faultline::proof {

// Asks a runner to describe the fix, and adds its commit and any warnings to the job's findings
// (the results shown to the user). Returns null until the answer arrives.
const v1::Fix* ResolveFix(Planner& planner, const v1::FixSpec& spec);

// Like ResolveFix, but for any revision, or for the default branch if `revision` is empty. Neither
// function replaces a commit that the findings already name.
const v1::Revision* ResolveRevision(Planner& planner, std::string_view revision);

// Returns a conclusion that refuses the job if neither the job nor the project (the settings in
// faultline.toml) names a test command. Otherwise returns nullopt.
Decision RequireCommand(const v1::JobSpec& spec, const v1::Project& project);

// Returns a task that runs the job's command, or else the project's, on this tree.
v1::RunTask RunOn(v1::TreeSpec tree, const v1::JobSpec& spec, const v1::Project& project);

// Returns a tree made of the commit plus the spec's drafts (test files that were uploaded with the
// job).
v1::TreeSpec WithDrafts(std::string_view commit, const v1::FixSpec& spec);

// Returns a tree made of the commit, plus the test files from the fix commit, plus the drafts. This
// lets the fix's test run on an older commit.
v1::TreeSpec WithTests(std::string_view commit, const v1::Fix& fix, const v1::FixSpec& spec);

// Returns the `fails_by` (what else counts as failing, such as a crash) of the job's command, or
// else of the project.
v1::FailsBy FailsByOf(const v1::JobSpec& spec, const v1::Project& project);

}  // namespace faultline::proof
