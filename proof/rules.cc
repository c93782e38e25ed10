#include "proof/rules.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/rules_version.h"

namespace faultline::proof {
namespace {

bool IsHostFault(v1::Cause cause) {
  switch (cause) {
    case v1::CAUSE_INFRASTRUCTURE:
    case v1::CAUSE_SETUP_ERROR:
    case v1::CAUSE_SERVICE_ERROR:
    case v1::CAUSE_RESOURCE_CAP:
    case v1::CAUSE_TOOL_MISSING:
    case v1::CAUSE_BAD_TREE:
      return true;
    default:
      return false;
  }
}

}  // namespace

bool NeedsNewProof(const v1::RememberedTest& test) {
  if (RulesVersionOf(test) >= kRulesVersion) return false;
  // Version 1 of the rules mistook a crash, a timeout or a failed setup hook in a JUnit report for
  // a failed assertion, so any proof that relied on such a report is in doubt.
  if (!test.command().junit_path().empty()) return true;
  // Otherwise the old proof stands if an assertion failed in a named test case.
  return std::ranges::none_of(test.failures(), [](const v1::Failure& failure) {
    return failure.kind() == v1::FAILURE_KIND_ASSERTION && !failure.case_id().empty();
  });
}

v1::RememberedTest AsUnproven(v1::RememberedTest test) {
  test.set_rules_version(kRulesVersion);
  test.clear_failures();
  return test;
}

bool IsUnproven(const v1::RememberedTest& test) {
  return RulesVersionOf(test) > 1 && test.failures().empty();
}

v1::FixSpec FixOf(const v1::RememberedTest& test) {
  v1::FixSpec fix;
  fix.set_revision(test.fix_commit());
  fix.set_before(test.before_commit());
  *fix.mutable_drafts() = test.drafts();
  // List the files explicitly, so that they remain test files if the project's patterns change.
  for (const std::string& path : test.test_files()) {
    if (std::ranges::count(test.drafts(), path, &v1::PutFile::path) == 0) fix.add_test_files(path);
  }
  return fix;
}

bool Disproves(v1::Verdict verdict, const Results& results) {
  if (verdict == v1::VERDICT_REJECTED) return true;
  if (verdict != v1::VERDICT_UNPROVEN) return false;
  bool succeeds_on_fix = false;
  for (const auto& [step, result] : results) {
    if (result->has_inspect()) continue;
    const v1::RunResult run = AsRunResult(*result);
    if (IsHostFault(run.cause())) return false;
    const bool succeeded =
        run.outcome() == v1::OUTCOME_PASSED || (run.has_exit_code() && run.exit_code() == 0);
    if (succeeded && step.starts_with("fix/")) succeeds_on_fix = true;
  }
  return succeeds_on_fix;
}

std::string RemedyForUnproven(const std::string& test_id) {
  return fmt::format(
      "The test judges no change until `faultline memory prove {}` proves it. That command takes "
      "--fails-by exit-code and --fails-by missing-name.",
      test_id);
}

}  // namespace faultline::proof
