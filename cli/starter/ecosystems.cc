#include "cli/starter/ecosystems.h"

#include <fmt/core.h>
#include <google/protobuf/struct.pb.h>
#include <re2/re2.h>

#include <algorithm>
#include <optional>
#include <set>

#include "common/messages.h"
#include "common/text.h"

namespace faultline::cli {
namespace {

constexpr const char* kPythonTests = R"((.*/)?(test_[^/]*|[^/]*_test|tests?)\.py)";
constexpr const char* kRequirements = R"(requirements[^/]*\.txt)";
constexpr const char* kCMakeFiles = R"((.*/)?CMakeLists\.txt|.*\.cmake)";

std::optional<Suggestion> SuggestGo(const Survey& survey) {
  if (!survey.Has("go.mod")) return std::nullopt;
  return Suggestion{.starter = {"Go", "go test ./..."},
                    .setup_script = "go mod download",
                    .setup_inputs = {"go.mod", "go.sum"}};
}

std::optional<Suggestion> SuggestCargo(const Survey& survey) {
  if (!survey.Has("Cargo.toml")) return std::nullopt;
  const bool workspace = Contains(survey.Text("Cargo.toml"), "[workspace]");
  // Cargo reads no manifest whose targets are missing.
  return Suggestion{
      .starter = {"Rust with Cargo", workspace ? "cargo test --workspace" : "cargo test"},
      .setup_script = "cargo fetch",
      .setup_inputs = {"**/Cargo.toml", "Cargo.lock", "**/src/lib.rs", "**/src/main.rs"}};
}

// The programs that are linked with GoogleTest, as far as their names are spelt out.
std::set<std::string> GoogleTestPrograms(const Survey& survey) {
  std::string text;
  for (const std::string& path : survey.Matching(kCMakeFiles)) text += survey.Text(path) + "\n";
  RE2::GlobalReplace(&text, "#.*", "");

  static const LazyRE2 linked = {
      R"((?i)target_link_libraries\s*\(\s*([^\s)]+)\s[^)]*(?:gtest|gmock))"};
  std::set<std::string> programs;
  re2::StringPiece rest = text;
  for (std::string name; RE2::FindAndConsume(&rest, *linked, &name);) {
    const RE2 program(fmt::format(R"((?i:add_executable)\s*\(\s*{}\s)", RE2::QuoteMeta(name)));
    if (RE2::PartialMatch(text, program)) programs.insert(name);
  }
  return programs;
}

std::optional<Suggestion> SuggestCMake(const Survey& survey) {
  if (!survey.Has("CMakeLists.txt")) return std::nullopt;
  const std::set<std::string> programs = GoogleTestPrograms(survey);
  const bool one_program = programs.size() == 1 && !Contains(*programs.begin(), "$") &&
                           !survey.Mentions(kCMakeFiles, "OUTPUT_");

  Suggestion suggestion = {.needs_build = true};
  if (one_program) {
    suggestion.starter = {"CMake with GoogleTest", ShellJoin({"build/bin/" + *programs.begin()})};
    suggestion.build_script = fmt::format(
        R"(cmake -S . -B build -DCMAKE_RUNTIME_OUTPUT_DIRECTORY="$PWD/build/bin" && cmake --build build -j 4 --target {})",
        ShellJoin({*programs.begin()}));
  } else {
    suggestion.starter = {"CMake with CTest",
                          "ctest --test-dir build --output-on-failure --output-junit report.xml"};
    suggestion.junit = "build/report.xml";
    suggestion.build_script = "cmake -S . -B build && cmake --build build -j 4";
    suggestion.certain = !programs.empty() || survey.Mentions(kCMakeFiles, "enable_testing") ||
                         survey.Mentions(kCMakeFiles, "CTest");
  }
  if (survey.Mentions(kCMakeFiles, "FetchContent")) {
    suggestion.starter.advice.emplace_back(
        "The build has no network, so FetchContent cannot download. Install those libraries, or "
        "fetch them in [setup].");
  }
  return suggestion;
}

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

const google::protobuf::Value& Member(const google::protobuf::Value& object, const char* key) {
  const auto& fields = object.struct_value().fields();
  return fields.contains(key) ? fields.at(key) : google::protobuf::Value::default_instance();
}

std::string NodeToolOf(const google::protobuf::Value& package) {
  for (const auto& [name, command] :
       {std::pair("vitest", "npx vitest run"), std::pair("jest", "npx jest"),
        std::pair("mocha", "npx mocha"), std::pair("@playwright/test", "npx playwright test")}) {
    if (Member(Member(package, "devDependencies"), name).has_string_value()) return command;
  }
  return "node --test";
}

std::optional<Suggestion> SuggestNode(const Survey& survey) {
  if (!survey.Has("package.json")) return std::nullopt;
  Suggestion suggestion = {.setup_script = "npm install", .setup_inputs = {"**/package.json"}};
  google::protobuf::Value package;
  if (!FromJson(survey.Text("package.json"), package).ok()) {
    suggestion.starter.advice.emplace_back("package.json is not valid JSON; mend it.");
  }

  const std::string& script = Member(Member(package, "scripts"), "test").string_value();
  suggestion.certain = !script.empty() && !Contains(script, "no test specified");
  suggestion.starter.kind = "Node.js";
  suggestion.starter.test_command = suggestion.certain ? "npm test" : NodeToolOf(package);

  for (const auto& [lock, install] :
       {std::pair("package-lock.json", "npm ci"),
        std::pair("yarn.lock", "yarn install --frozen-lockfile"),
        std::pair("pnpm-lock.yaml", "pnpm install --frozen-lockfile")}) {
    if (!survey.Has(lock)) continue;
    suggestion.setup_script = install;
    suggestion.setup_inputs = {"**/package.json", lock};
  }
  if (Member(Member(package, "scripts"), "build").has_string_value()) {
    suggestion.build_script = "npm run build";
    // Runs do not see the working copy's build output.
    suggestion.needs_build = RE2::PartialMatch(
        script + " " + Member(package, "main").string_value(), R"(\b(dist|build|out)/)");
  }
  const bool has_dependencies = !Member(package, "dependencies").struct_value().fields().empty() ||
                                !Member(package, "devDependencies").struct_value().fields().empty();
  if (has_dependencies && !survey.Has("node_modules")) {
    suggestion.starter.advice.push_back(fmt::format("Run `{}` first.", suggestion.setup_script));
  }
  return suggestion;
}

}  // namespace

std::vector<Suggestion> Suggest(const Survey& survey) {
  std::vector<Suggestion> suggestions;
  for (const auto suggest : {SuggestPython, SuggestGo, SuggestCargo, SuggestNode, SuggestCMake}) {
    if (std::optional<Suggestion> suggestion = suggest(survey)) suggestions.push_back(*suggestion);
  }
  std::ranges::stable_partition(suggestions, &Suggestion::certain);
  return suggestions;
}

}  // namespace faultline::cli
