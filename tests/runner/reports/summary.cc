#include "tests/runner/reports/summary.h"

#include <fmt/core.h>

#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"

namespace faultline::testing {
namespace {

std::string StateOf(const runner::Case& test) {
  if (test.state() == runner::STATE_PASSED) return "passed";
  if (test.state() == runner::STATE_SKIPPED) return "skipped";
  std::string words =
      absl::AsciiStrToLower(absl::StripPrefix(FailureKind_Name(test.kind()), "FAILURE_KIND_"));
  if (!test.problem().type().empty()) words += " " + test.problem().type();
  return words;
}

}  // namespace

std::string Summarize(const runner::Report& report) {
  std::vector<std::string> parts;
  for (const runner::Obstacle& obstacle : report.obstacles()) {
    std::string& part =
        parts.emplace_back(absl::StripPrefix(Cause_Name(obstacle.cause()), "CAUSE_"));
    if (obstacle.signal() != 0) part += fmt::format(" {}", obstacle.signal());
    if (obstacle.cause() == v1::CAUSE_CRASH || obstacle.cause() == v1::CAUSE_TIMEOUT) {
      part += fmt::format(" [{}]", obstacle.case_name());
    }
  }
  for (const runner::Case& test : report.cases()) {
    parts.push_back(fmt::format("{} [{}]", StateOf(test), test.name()));
  }
  return absl::StrJoin(parts, "; ");
}

}  // namespace faultline::testing
