#include "runner/outcome/failed_compilation.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "common/text.h"
#include "runner/ecosystems/files.h"
#include "runner/ecosystems/languages.h"
#include "runner/outcome/printed_errors.h"
#include "runner/outcome/process_tree.h"
#include "runner/tools/pattern.h"

namespace faultline::runner {
namespace {

// A run of a compiler or a linker, merged with the earlier runs that produced its inputs.
struct Compilation {
  const TracedProgram* program = nullptr;
  const Toolset* toolset = nullptr;
  BuildStep step;
  // The input files that are in the tree, relative to its root.
  std::set<fs::path> sources;
  // True if an input is not in the tree, such as code that the run generated.
  bool has_other_inputs = false;
  // True if a later compilation used this one's output.
  bool is_intermediate = false;
};

// The compilations of a build and a test run, in start order.
class CompilationList {
 public:
  explicit CompilationList(const TreeView& tree) : tree_(tree) {}

  void Add(std::span<const TracedProgram> programs) {
    for (const TracedProgram& program : programs) {
      // Skip a wrapper that executed the compiler: it has no exit status of its own.
      if (program.end != TracedProgram::End::kExited) continue;
      for (const auto& [toolset, step] : RecogniseBuildSteps(program)) {
        if (!step.inputs.empty()) AddStep(program, toolset, step);
      }
    }
  }

  const std::vector<Compilation>& all() const { return all_; }

  // Returns true if a matching compilation succeeded and was the last step of its build.
  template <typename Predicate>
  bool AnySucceeded(Predicate matches) const {
    return std::ranges::any_of(all_, [&](const Compilation& each) {
      return !ProgramFailed(*each.program) && !each.is_intermediate && matches(each);
    });
  }

 private:
  void AddStep(const TracedProgram& program, const Toolset* toolset, const BuildStep& step) {
    Compilation compilation = {.program = &program, .toolset = toolset, .step = step};
    for (const std::string& name : step.inputs) {
      const fs::path input = (program.directory / name).lexically_normal();
      if (const auto producer = by_output_.find(input); producer != by_output_.end()) {
        Compilation& earlier = all_[producer->second];
        earlier.is_intermediate = true;
        compilation.sources.insert(earlier.sources.begin(), earlier.sources.end());
        compilation.has_other_inputs |= earlier.has_other_inputs;
      } else if (tree_.Read(input)) {
        compilation.sources.insert(*tree_.FromRoot(input));
      } else {
        compilation.has_other_inputs = true;
      }
    }
    if (!step.output.empty()) {
      by_output_[(program.directory / step.output).lexically_normal()] = all_.size();
    }
    all_.push_back(std::move(compilation));
  }

  const TreeView& tree_;
  std::vector<Compilation> all_;
  std::map<fs::path, std::size_t> by_output_;
};

bool IsProjectSource(const RunFacts& facts, const fs::path& file) {
  return !facts.is_test_file(file) && !IsBuildFile(file.native());
}

// Returns true if the code under test started the program, that is, if an ancestor process runs a
// script of the project's source. The search upwards ends at a process that runs a test file or at
// the test command itself, since processes from there up only start tests.
bool WasStartedByProjectSource(const RunFacts& facts, const TracedProgram& program) {
  for (auto index = program.parent; index; index = facts.programs[*index].parent) {
    const TracedProgram& ancestor = facts.programs[*index];
    const std::optional<fs::path> script = ScriptRunBy(ancestor, facts.tree);
    if (!script) continue;
    if (!ancestor.parent || facts.is_test_file(*script)) break;
    if (IsProjectSource(facts, *script)) return true;
  }
  return false;
}

// Returns the failing source line and the first line of the failure's message.
std::string FailedCheckText(const v1::Failure& failure) {
  static const Pattern kFailingLine(R"((?m)^> *\d+ \|(.*)$)");
  std::string line;
  kFailingLine.Find(failure.symptom().excerpt(), line);
  return fmt::format("{}\n{}", line, FirstLine(failure.symptom().message()));
}

// Guesses from its text whether the failed check is about a command's exit status.
bool ChecksExitStatus(const v1::Failure& failure) {
  static const Pattern kEnding(R"((?i)status|return.?code|exit.?code|success|command failed|)"
                               R"(\b(system|call)\(|\$\?|`(\S*(cc|\+\+)|make)\s)");
  return kEnding.Find(FailedCheckText(failure));
}

// Guesses from its text whether the failed assertion searches a program's output for a message.
bool SearchesDiagnostics(const v1::Failure& failure) {
  static const Pattern kOutput("(?i)stderr|output|diagnos|error:");
  static const Pattern kSearch(R"((?i)\bin\b|=~|\*["']|grep|match|contain|include|assertIn)");
  const std::string check = FailedCheckText(failure);
  return failure.kind() == v1::FAILURE_KIND_ASSERTION && kOutput.Find(check) &&
         kSearch.Find(check) && !ChecksExitStatus(failure);
}

// Returns true if the compilation `failed` failed because of `file`, in which Faultline has planted
// a bug (a mutant or a hand-written edit).
bool DoesNotCompile(const fs::path& file, const Compilation& failed, const CompilationList& list) {
  const auto has_file = [&](const Compilation& each) { return each.sources.contains(file); };
  if (std::ranges::any_of(list.all(), has_file)) {
    return has_file(failed) && !list.AnySucceeded(has_file);
  }
  // No command names the file, as is normal for a header or a module. Blame it if it is in the
  // language of `failed` and no compilation in that language succeeded.
  const Ecosystem* ecosystem = EcosystemOf(file.native());
  const auto has_same_toolset = [&](const Compilation& each) {
    // A probe such as `cc -E -` compiles nothing from the tree, so it says nothing about the file.
    return each.toolset == failed.toolset && !each.sources.empty();
  };
  return failed.step.includes_files && ecosystem != nullptr &&
         ecosystem->toolset == failed.toolset && !list.AnySucceeded(has_same_toolset);
}

// Returns a project source file that is an input of `failed` and never compiled successfully.
std::optional<fs::path> UnbuiltSource(const RunFacts& facts, const Compilation& failed,
                                      const CompilationList& list) {
  // The error may be in generated code, which is what a test of a generator checks.
  if (failed.has_other_inputs) return std::nullopt;
  for (const fs::path& file : failed.sources) {
    const auto has_file = [&](const Compilation& each) { return each.sources.contains(file); };
    if (IsProjectSource(facts, file) && !list.AnySucceeded(has_file)) return file;
  }
  return std::nullopt;
}

// Returns the headers, modules and other files that were compiled without being named in the
// command, relative to the tree's root.
std::set<fs::path> IndirectSources(const RunFacts& facts, const Compilation& compilation) {
  const auto find = compilation.toolset->find_indirect_inputs;
  if (find == nullptr) return {};
  const TreeView tree = facts.tree.From(compilation.program->directory);
  // The errors in the output cannot come from a compilation that succeeded.
  const std::string_view errors =
      ProgramFailed(*compilation.program) ? std::string_view(facts.output) : std::string_view();
  std::set<fs::path> sources;
  for (const fs::path& input : find(compilation.step, tree, errors)) {
    if (const std::optional<fs::path> source = tree.FromRoot(input)) sources.insert(*source);
  }
  return sources;
}

// Returns the files that any successful compilation used indirectly.
std::set<fs::path> BuiltIndirectSources(const RunFacts& facts, const CompilationList& list) {
  std::set<fs::path> built;
  for (const Compilation& each : list.all()) {
    if (!ProgramFailed(*each.program)) built.merge(IndirectSources(facts, each));
  }
  return built;
}

// Returns the project's source files that `failed` compiled indirectly, except those in `built`.
std::set<fs::path> UnbuiltIndirectSources(const RunFacts& facts, const Compilation& failed,
                                          const std::set<fs::path>& built) {
  // A compiler that belongs to the project is itself the code under test.
  if (facts.tree.FromRoot(failed.program->path)) return {};
  std::set<fs::path> unbuilt = IndirectSources(facts, failed);
  std::erase_if(unbuilt, [&](const fs::path& file) {
    return !IsProjectSource(facts, file) || built.contains(file);
  });
  return unbuilt;
}

Obstacle CouldNotCompile(const RunFacts& facts, const fs::path& file) {
  return FindBuildError(facts.output)
      .value_or(
          MakeObstacle(v1::CAUSE_BUILD_ERROR, "the compiler could not build " + file.native()));
}

}  // namespace

std::optional<Obstacle> FindFailedCompilation(const RunFacts& facts, const v1::TreeSpec& tree,
                                              const Trace& build, const v1::RunResult& red) {
  if (std::ranges::all_of(red.failures(), SearchesDiagnostics)) return std::nullopt;
  // A test that failed on a command's exit status may have been just compiling the project. That
  // does not apply if the job declares the bug to be a missing name (`fails_by`), since a failure
  // to compile is then the expected failure.
  const bool test_may_be_building =
      facts.fails_by != v1::FAILS_BY_MISSING_NAME &&
      std::ranges::any_of(red.failures(), [](const v1::Failure& failure) {
        return failure.symptom().origin() != v1::Symptom::ORIGIN_SOURCE &&
               ChecksExitStatus(failure);
      });
  // A splice is a text replacement that plants a bug, such as a mutant. It may not compile.
  const bool has_splice = std::ranges::any_of(tree.edits(), &v1::Edit::has_splice);
  if (!test_may_be_building && !has_splice) return std::nullopt;

  CompilationList list(facts.tree);
  list.Add(build.programs);
  const std::size_t in_build = list.all().size();
  list.Add(facts.programs);
  // Computed at the first failure, because it reads every file that was compiled.
  std::optional<std::set<fs::path>> built;
  for (const Compilation& each : std::span(list.all()).subspan(in_build)) {
    if (!ProgramFailed(*each.program)) continue;
    if (!built) built = BuiltIndirectSources(facts, list);
    const std::set<fs::path> indirect = UnbuiltIndirectSources(facts, each, *built);
    for (const v1::Edit& edit : tree.edits()) {
      if (!edit.has_splice()) continue;
      const fs::path changed = edit.splice().path();
      if (indirect.contains(changed) || DoesNotCompile(changed, each, list)) {
        return CouldNotCompile(facts, changed);
      }
    }
    if (!test_may_be_building) continue;
    std::optional<fs::path> source = UnbuiltSource(facts, each, list);
    if (!source && !indirect.empty()) source = *indirect.begin();
    if (source && !WasStartedByProjectSource(facts, *each.program)) {
      return CouldNotCompile(facts, *source);
    }
  }
  return std::nullopt;
}

}  // namespace faultline::runner
