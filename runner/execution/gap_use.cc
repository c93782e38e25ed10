#include "runner/execution/gap_use.h"

#include <fmt/core.h>

#include <algorithm>

#include "absl/strings/strip.h"
#include "common/glob.h"

namespace faultline::runner {
namespace {

// Tools look for some names, such as their settings, in each folder that they pass.
bool WasSoughtInASibling(const Trace& trace, const fs::path& folder, const std::string& name) {
  return std::ranges::any_of(trace.sought, [&](const std::string& other) {
    if (!other.ends_with("/" + name)) return false;
    const fs::path holder = other.substr(0, other.size() - name.size() - 1);
    return holder != folder && holder.parent_path() == folder.parent_path();
  });
}

// A stand-in for a file has the right size, so only opening it can mislead.
bool UsesGap(const Trace& trace, const std::string& gap) {
  if (trace.opened.contains(gap) || trace.listed.contains(gap)) return true;
  const std::string folder = gap + "/";
  for (auto path = trace.sought.lower_bound(folder);
       path != trace.sought.end() && path->starts_with(folder); ++path) {
    if (!WasSoughtInASibling(trace, gap, path->substr(folder.size()))) return true;
  }
  return false;
}

bool IsInput(const v1::Setup& setup, const std::string& gap) {
  return std::ranges::any_of(setup.inputs(), [&](const std::string& glob) {
    return MatchesGlob(glob, gap) || glob.starts_with(gap + "/");
  });
}

bool IsSeenInUse(const std::string& gap, const v1::Setup& setup,
                 std::initializer_list<const Trace*> traces) {
  return IsInput(setup, gap) ||
         std::ranges::any_of(traces, [&](const Trace* trace) { return UsesGap(*trace, gap); });
}

}  // namespace

absl::Status DeclineForGaps(const Checkout& checkout, const v1::Setup& setup,
                            std::initializer_list<const Trace*> traces) {
  const bool observed = std::ranges::all_of(traces, &Trace::complete);
  for (const auto& [path, error] : checkout.declining_gaps) {
    if (!observed || IsSeenInUse(path, setup, traces)) return error;
  }
  return absl::OkStatus();
}

std::optional<v1::RunResult> FindGapUse(const std::map<std::string, std::string>& gaps,
                                        const v1::Setup& setup,
                                        std::initializer_list<const Trace*> traces) {
  if (gaps.empty()) return std::nullopt;
  const auto used = std::ranges::find_if(
      gaps, [&](const auto& gap) { return IsSeenInUse(gap.first, setup, traces); });
  const bool seen = used != gaps.end();
  if (!seen && std::ranges::all_of(traces, &Trace::complete)) return std::nullopt;

  const auto& [path, problem] = seen ? *used : *gaps.begin();
  v1::RunResult result;
  result.set_outcome(v1::OUTCOME_DID_NOT_RUN);
  result.set_cause(v1::CAUSE_BAD_TREE);
  result.mutable_obstacle()->set_message(
      fmt::format("the run {} {}, which the tree lacks. {}",
                  seen ? "needs" : "could not be observed, and may need", path,
                  std::string(absl::StripSuffix(problem, "."))));
  return result;
}

}  // namespace faultline::runner
