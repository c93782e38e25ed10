#include "runner/execution/missing_content_use.h"

#include <fmt/core.h>

#include <algorithm>

#include "absl/strings/strip.h"
#include "common/glob.h"

namespace faultline::runner {
namespace {

// Returns whether `name` was also looked for in a sibling of `folder`. Tools look for some names,
// such as their settings files, in every folder that they visit, so such a lookup does not show
// that the run needs `folder`. `trace.sought` holds the paths that were looked for and not found.
bool WasSoughtInASibling(const Trace& trace, const fs::path& folder, const std::string& name) {
  return std::ranges::any_of(trace.sought, [&](const std::string& other) {
    if (!other.ends_with("/" + name)) return false;
    const fs::path holder = other.substr(0, other.size() - name.size() - 1);
    return holder != folder && holder.parent_path() == folder.parent_path();
  });
}

// Returns whether the traced command used a submodule or Git LFS file that the checkout lacks. The
// file's placeholder has the right size, so a mere stat does not count.
bool UsesMissingPath(const Trace& trace, const std::string& missing_path) {
  if (trace.opened.contains(missing_path) || trace.listed.contains(missing_path)) return true;
  const std::string folder = missing_path + "/";
  for (auto path = trace.sought.lower_bound(folder);
       path != trace.sought.end() && path->starts_with(folder); ++path) {
    if (!WasSoughtInASibling(trace, missing_path, path->substr(folder.size()))) return true;
  }
  return false;
}

bool IsInput(const v1::Setup& setup, const std::string& missing_path) {
  return std::ranges::any_of(setup.inputs(), [&](const std::string& glob) {
    return MatchesGlob(glob, missing_path) || glob.starts_with(missing_path + "/");
  });
}

bool WasUsed(const std::string& missing_path, const v1::Setup& setup,
             std::initializer_list<const Trace*> traces) {
  return IsInput(setup, missing_path) || std::ranges::any_of(traces, [&](const Trace* trace) {
           return UsesMissingPath(*trace, missing_path);
         });
}

}  // namespace

absl::Status DeclineIfMissingContentUsed(const Checkout& checkout, const v1::Setup& setup,
                                         std::initializer_list<const Trace*> traces) {
  const bool observed = std::ranges::all_of(traces, &Trace::complete);
  for (const auto& [path, error] : checkout.declining_errors) {
    if (!observed || WasUsed(path, setup, traces)) return error;
  }
  return absl::OkStatus();
}

std::optional<v1::RunResult> CheckMissingContentUse(
    const std::map<std::string, std::string>& missing_content, const v1::Setup& setup,
    std::initializer_list<const Trace*> traces) {
  if (missing_content.empty()) return std::nullopt;
  const auto used = std::ranges::find_if(missing_content, [&](const auto& missing_path) {
    return WasUsed(missing_path.first, setup, traces);
  });
  const bool seen = used != missing_content.end();
  if (!seen && std::ranges::all_of(traces, &Trace::complete)) return std::nullopt;

  const auto& [path, problem] = seen ? *used : *missing_content.begin();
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
