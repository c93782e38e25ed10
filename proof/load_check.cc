#include "proof/load_check.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "common/one_of.h"
#include "common/text.h"
#include "proof/wording.h"

namespace faultline::proof {
namespace {

// Whether something other than the fatal edit could well have stopped the run.
bool SaysNothingOfTheEdit(const v1::RunResult& run) {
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

// A fatal edit to what the tools themselves read would stop any test.
std::vector<std::string> WithoutManifests(const std::vector<std::string>& files) {
  std::vector<std::string> code;
  std::ranges::remove_copy_if(files, std::back_inserter(code), [](const std::string& path) {
    const std::string name = path.substr(path.rfind('/') + 1);
    return name.starts_with("tsconfig.") || name.ends_with(".lock") ||
           IsOneOf(name, {"pyproject.toml", "setup.cfg", "setup.py", "package.json",
                          "package-lock.json", "pnpm-lock.yaml", "go.mod", "go.sum", "Cargo.toml",
                          "CMakeLists.txt", "Makefile", "pom.xml", "build.gradle"});
  });
  return code.empty() ? files : code;
}

}  // namespace

std::optional<LoadCheck> CheckLoaded(Planner& planner, std::string step, v1::RunTask passing,
                                     const std::vector<std::string>& files) {
  using Finding = LoadCheck::Finding;
  if (files.empty()) return LoadCheck{Finding::kUnknown, "The change touches no source file."};

  const std::vector<std::string> edited = WithoutManifests(files);
  v1::Poison& poison = *passing.mutable_tree()->add_edits()->mutable_poison();
  poison.mutable_paths()->Assign(edited.begin(), edited.end());
  const v1::RunResult* run = planner.Run(std::move(step), std::move(passing));
  if (run == nullptr) return std::nullopt;

  const std::string names = ListSome(edited);
  if (run->outcome() == v1::OUTCOME_PASSED) {
    return LoadCheck{Finding::kNeverLoaded,
                     fmt::format("It never loads {}: it passed even with a fatal edit there. An "
                                 "installed copy may be shadowing the code under test.",
                                 names)};
  }
  if (SaysNothingOfTheEdit(*run)) {
    return LoadCheck{Finding::kUnknown,
                     fmt::format("Whether it loads {} is not known ({}).", names, Describe(*run))};
  }
  const bool only_built = run->cause() == v1::CAUSE_BUILD_ERROR;
  return LoadCheck{Finding::kLoaded,
                   fmt::format("It {} the changed code: a fatal edit to {} stopped it.",
                               only_built ? "is built from" : "does load", names)};
}

}  // namespace faultline::proof
