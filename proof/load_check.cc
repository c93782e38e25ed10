#include "proof/load_check.h"

#include <fmt/core.h>

#include <utility>

#include "common/text.h"
#include "proof/wording.h"

namespace faultline::proof {
namespace {

// Returns true if the run probably stopped for a reason other than the fatal edit (the edit that
// makes the files impossible to load).
bool FailedForUnrelatedCause(const v1::RunResult& run) {
  switch (run.cause()) {
    case v1::CAUSE_INFRASTRUCTURE:
    case v1::CAUSE_BAD_TREE:
    case v1::CAUSE_SETUP_ERROR:
    case v1::CAUSE_RESOURCE_CAP:
    case v1::CAUSE_TIMEOUT:
      return true;
    default:
      return false;
  }
}

std::optional<LoadCheck> RunFatalEdit(Planner& planner, std::string step, RunTaskRef passing,
                                      const std::vector<std::string>& files) {
  using Finding = LoadCheck::Finding;
  if (files.empty()) return LoadCheck{Finding::kUnknown, "The change touches no source file."};

  const v1::RunResult* run = planner.Run(std::move(step), [&] {
    v1::RunTask task = passing.Get();
    v1::Poison& poison = *task.mutable_tree()->add_edits()->mutable_poison();
    poison.mutable_paths()->Assign(files.begin(), files.end());
    return task;
  });
  if (run == nullptr) return std::nullopt;

  // Given several files, the runner leaves manifests such as package.json unedited, so the message
  // speaks only of "the code in" the files.
  const std::string names = (files.size() > 1 ? "the code in " : "") + SummarizeList(files);
  if (run->outcome() == v1::OUTCOME_PASSED) {
    return LoadCheck{Finding::kNeverLoaded,
                     fmt::format("It never loads {}: it passed even with a fatal edit there. An "
                                 "installed copy may be shadowing the code under test.",
                                 names)};
  }
  if (FailedForUnrelatedCause(*run)) {
    return LoadCheck{Finding::kUnknown,
                     fmt::format("Whether it loads {} is not known ({}).", names, Describe(*run))};
  }
  const bool only_built = run->cause() == v1::CAUSE_BUILD_ERROR;
  return LoadCheck{Finding::kLoaded,
                   fmt::format("It {} the changed code: a fatal edit to {} stopped it.",
                               only_built ? "is built from" : "does load", names)};
}

}  // namespace

std::optional<LoadCheck> CheckLoaded(Planner& planner, const std::string& step, RunTaskRef passing,
                                     const std::vector<std::string>& files,
                                     const std::vector<std::string>& docs) {
  std::optional<LoadCheck> check = RunFatalEdit(planner, step, passing, files);
  if (!check || docs.empty()) return check;
  if (!files.empty() && check->finding != LoadCheck::Finding::kNeverLoaded) return check;

  std::optional<LoadCheck> of_docs = RunFatalEdit(planner, step + "/docs", passing, docs);
  // Report the result for `docs` only if the test reads them. Otherwise report the one for `files`.
  return !of_docs || of_docs->finding == LoadCheck::Finding::kLoaded ? of_docs : check;
}

}  // namespace faultline::proof
