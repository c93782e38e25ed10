#include "runner/tools/case_list.h"

#include <fmt/core.h>

#include <map>
#include <string>
#include <utility>

#include "absl/strings/str_replace.h"
#include "common/ids.h"
#include "common/messages.h"
#include "common/text.h"
#include "runner/tools/pattern.h"
#include "runner/tools/symptom.h"

namespace faultline::runner {
namespace {

constexpr std::size_t kLongestId = 500;
constexpr int kFailuresInFull = 50;
// Leaves room in 2 MiB for the rest of the result.
constexpr std::size_t kLargestList = std::size_t{2000} << 10;

// Skipped cases are numbered too, so that skipping one does not hand its id to the next.
std::map<std::string, const Case*> ById(const Report& report, const TreeView& tree) {
  std::map<std::string, const Case*> by_id;
  std::map<std::string, int> uses;
  for (const Case& each : report.cases()) {
    const std::string name = CaseId(each.name(), tree);
    std::string id = name;
    while (!by_id.emplace(id, &each).second) id = fmt::format("{} #{}", name, ++uses[name] + 1);
  }
  return by_id;
}

}  // namespace

// Takes out what differs from one run or one machine to the next.
std::string CaseId(const std::string& name, const TreeView& tree) {
  static const Pattern kAddress(" at 0x[0-9a-f]{6,}");
  const std::string root = tree.root_inside().string() + "/";
  std::string stable = kAddress.ReplaceAll(absl::StrReplaceAll(name, {{root, ""}}), "");
  std::string clipped = Clip(stable, kLongestId);
  if (clipped == stable) return stable.empty() ? "(unnamed)" : stable;
  return clipped + Sha256(stable).substr(0, 16);
}

absl::Status ListCases(const Report& report, const TreeView& tree, v1::RunResult& result) {
  for (const auto& [id, each] : ById(report, tree)) {
    if (each->state() == STATE_PASSED) result.add_passed_cases(id);
    if (each->state() != STATE_FAILED) continue;
    v1::Failure& failure = *result.add_failures();
    failure.set_case_id(id);
    if (v1::FailureKind_IsValid(each->kind())) failure.set_kind(each->kind());
    *failure.mutable_symptom() = result.failures_size() <= kFailuresInFull
                                     ? DescribeFully(each->problem(), tree)
                                     : DescribeBriefly(each->problem());
    // An assertion may quote any error, and is still about behaviour.
    if (each->kind() == v1::FAILURE_KIND_ASSERTION) failure.mutable_symptom()->clear_missing_name();
  }

  v1::RunResult on_the_wire = result;
  EscapeStrings(on_the_wire);
  if (on_the_wire.ByteSizeLong() <= kLargestList) return absl::OkStatus();
  return BadInput("the list of its {} is over the limit of 2 MiB for one run; select fewer",
                  Count(report.cases_size(), "case"));
}

}  // namespace faultline::runner
