#include "runner/ecosystems/go/project.h"

#include <optional>

namespace faultline::runner::go {
namespace {

std::optional<Suggestion> SuggestGo(const Survey& survey) {
  if (!survey.Has("go.mod")) return std::nullopt;
  return Suggestion{.starter = {"Go", "go test ./..."},
                    .setup_script = "go mod download",
                    .setup_inputs = {"go.mod", "go.sum"}};
}

}  // namespace

const ProjectConventions& Project() {
  static const ProjectConventions kProject = {.suggest = SuggestGo};
  return kProject;
}

}  // namespace faultline::runner::go
