#include "runner/ecosystems/python/project.h"

#include <fmt/core.h>
#include <optional>
#include "common/text.h"

namespace faultline::runner::python {
namespace {

constexpr const char* kPythonTests = R"((.*/)?(test_[^/]*|[^/]*_test|tests?)\.py)";
constexpr const char* kRequirements = R"(requirements[^/]*\.txt)";

bool UsesPytest(const Survey& survey) {
  const std::string settings =
      fmt::format(R"(pyproject\.toml|setup\.(cfg|py)|tox\.ini|{})", kRequirements);
  return survey.Has("pytest.ini") || !survey.Matching(R"((.*/)?conftest\.py)").empty() ||
         survey.Mentions(settings, "pytest") || survey.Mentions(kPythonTests, "pytest") ||
         !survey.Mentions(kPythonTests, "TestCase");
}

// Discovery goes down only into packages.
std::string UnittestArguments(const Survey& survey) {
  const fs::path folder = fs::path(survey.Matching(kPythonTests).front()).parent_path();
  bool reachable = true;
  for (fs::path above = folder; !above.empty(); above = above.parent_path()) {
    reachable = reachable && survey.Has(above / "__init__.py");
  }
  return reachable ? "unittest" : ShellJoin({"unittest", "discover", "-s", folder.string()});
}

// Sets how dependencies are installed, and returns the command that starts Python with them.
std::string ChoosePython(const Survey& survey, Suggestion& suggestion) {
  std::string python = "python3";
  if (survey.Has("uv.lock")) {
    python = ".venv/bin/python";
    suggestion.setup_script = "uv sync --frozen --no-install-workspace";
    suggestion.setup_inputs = {"**/pyproject.toml", "uv.lock"};
    if (!survey.Has(".venv")) suggestion.starter.advice.emplace_back("Run `uv sync` first.");
  } else if (survey.Has("poetry.lock") || Contains(survey.Text("pyproject.toml"), "[tool.poetry")) {
    python = "poetry run python";
    suggestion.setup_script = "POETRY_VIRTUALENVS_IN_PROJECT=true poetry install --no-root";
    suggestion.setup_inputs = {"pyproject.toml", "poetry.lock"};
  } else {
    suggestion.setup_inputs = survey.Matching(kRequirements);
    std::vector<std::string> install = {"python3", "-m", "pip", "install", "--user"};
    for (const std::string& file : suggestion.setup_inputs)
      install.insert(install.end(), {"-r", file});
    if (!suggestion.setup_inputs.empty()) suggestion.setup_script = ShellJoin(install);
  }
  for (const std::string folder : {".venv", "venv", "env"}) {
    if (survey.Has(folder + "/pyvenv.cfg")) return folder + "/bin/python";
  }
  return python;
}

std::optional<Suggestion> SuggestPython(const Survey& survey) {
  const bool declared = survey.Has("pyproject.toml") || survey.Has("setup.py") ||
                        !survey.Matching(kRequirements).empty();
  const bool tested = !survey.Matching(kPythonTests).empty();
  if (!declared && !tested) return std::nullopt;

  Suggestion suggestion = {.certain = declared && tested};
  const std::string python = ChoosePython(survey, suggestion);
  const bool pytest = UsesPytest(survey);
  suggestion.starter.kind = pytest ? "Python with pytest" : "Python with unittest";
  suggestion.starter.test_command =
      fmt::format("{} -m {}", python, pytest ? "pytest" : UnittestArguments(survey));
  // This also puts the tree ahead of any installed copy of the project.
  if (!survey.Has("src/__init__.py") && !survey.Matching(R"(src/.*\.py)").empty()) {
    suggestion.env["PYTHONPATH"] = "src";
  }
  return suggestion;
}

}  // namespace

const ProjectConventions& Project() {
  static const ProjectConventions kProject = {.suggest = SuggestPython};
  return kProject;
}

}  // namespace faultline::runner::python
