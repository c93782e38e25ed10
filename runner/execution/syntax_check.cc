#include "runner/execution/syntax_check.h"

#include <algorithm>
#include <string>
#include <string_view>

#include "common/text.h"
#include "runner/ecosystems/languages.h"
#include "runner/ecosystems/toolsets.h"
#include "runner/launcher/paths.h"
#include "runner/outcome/process_tree.h"
#include "runner/outcome/symptom.h"
#include "runner/tools/pattern.h"

namespace faultline::runner {
namespace {

constexpr std::string_view kScriptFolderInside = "/faultline/syntax-check";
constexpr absl::Duration kSyntaxCheckTimeout = absl::Minutes(1);
constexpr std::size_t kMaxSyntaxErrorBytes = 1500;

// Returns the syntax check for a script, or null if there is none. A `#!` line takes precedence
// over the file's extension.
const SyntaxCheck* SyntaxCheckFor(const fs::path& path, std::string_view content) {
  static const Pattern kInterpreter(R"(^#! *(?:\S*/)?(?:env +(?:-\S+ +)*)?([A-Za-z]+))");
  std::string interpreter;
  const bool is_named = kInterpreter.Find(content, interpreter);
  for (const Toolset* toolset : Toolsets()) {
    for (const SyntaxCheck& check : toolset->syntax_checks) {
      if (is_named ? RE2::FullMatch(interpreter, check.interpreters)
                   : path.has_extension() &&
                         RE2::FullMatch(path.extension().native(), check.extension)) {
        return &check;
      }
    }
  }
  return nullptr;
}

// How an interpreter's syntax check of one script ended.
struct SyntaxCheckResult {
  Termination termination;
  std::string output;

  bool accepted() const {
    return termination.kind == Termination::Kind::kExited && termination.code == 0;
  }
  bool refused() const {
    return termination.kind == Termination::Kind::kExited && termination.code != 0;
  }
};

absl::StatusOr<SyntaxCheckResult> ParseInSandbox(const RunEnvironment& environment,
                                                 const SyntaxCheck& check, const fs::path& name,
                                                 std::string_view content) {
  ASSIGN_OR_RETURN(Scratch scratch, environment.sandbox.NewScratch());
  const fs::path folder = scratch.path() / "script";
  RETURN_IF_ERROR(MakeFolders(folder));
  RETURN_IF_ERROR(WriteFile(folder / name, content));

  SyntaxCheckResult parsed;
  Step step = {.argv = check.argv,
               .env = environment.env,
               .directory = environment.layout.tree_inside(),
               .timeout = kSyntaxCheckTimeout,
               .output = [&](std::string_view output) {
                 if (parsed.output.size() < kMaxSyntaxErrorBytes) parsed.output += output;
               }};
  step.argv.push_back(fs::path(kScriptFolderInside) / name);
  const SandboxSpec spec = {.mounts = {Mount::ReadOnly(folder, kScriptFolderInside)},
                            .steps = {step}};
  ASSIGN_OR_RETURN(const SandboxResult ran, environment.Run(spec, scratch));
  parsed.termination = ran.termination;
  return parsed;
}

// Returns true if at most one program failed. A test tool then loaded the file itself, and has
// already reported any syntax error.
bool OnlyOneProgramFailed(const Trace& run) {
  return run.complete && std::ranges::count_if(run.programs, [](const TracedProgram& program) {
                           return ProgramFailed(program) && program.path != launcher::kLauncher;
                         }) <= 1;
}

}  // namespace

absl::StatusOr<std::optional<v1::RunResult>> CheckSplicedSyntax(const RunEnvironment& environment,
                                                                const TreeView& tree,
                                                                const v1::RunTask& task,
                                                                const Trace& run) {
  for (const v1::Edit& edit : task.tree().edits()) {
    if (!edit.has_splice()) continue;
    const v1::Splice& splice = edit.splice();
    const fs::path path = splice.path();
    // Skip the check if Faultline has a grammar for the language and a test tool loaded the file
    // itself, since that tool reports syntax errors. This is the case for most mutants.
    if (LanguageOf(splice.path()) != nullptr && OnlyOneProgramFailed(run)) continue;
    const std::string spliced = tree.Read(tree.root_inside() / path).value_or("");
    const SyntaxCheck* check = SyntaxCheckFor(path, spliced);
    if (check == nullptr || splice.offset() > spliced.size()) continue;
    ASSIGN_OR_RETURN(const SyntaxCheckResult after,
                     ParseInSandbox(environment, *check, path.filename(), spliced));
    if (!after.refused()) continue;

    // Check that the original parses, since the interpreter may be of another version or dialect
    // than the script needs. A runner with --withhold, which must reveal no code, leaves the texts
    // out of its mutants. The original cannot be rebuilt then, so any parse error gives a
    // did-not-run result.
    const bool withheld = splice.old_text().empty() && splice.new_text().empty();
    if (!withheld) {
      std::string original = spliced;
      original.replace(splice.offset(), splice.new_text().size(), splice.old_text());
      ASSIGN_OR_RETURN(const SyntaxCheckResult before,
                       ParseInSandbox(environment, *check, path.filename(), original));
      if (!before.accepted()) continue;
    }

    v1::RunResult result;
    result.set_outcome(v1::OUTCOME_DID_NOT_RUN);
    result.set_cause(v1::CAUSE_COLLECTION_ERROR);
    result.mutable_obstacle()->set_message(splice.path() + " has a syntax error");
    result.mutable_obstacle()->set_excerpt(
        TruncateEscaped(Trim(after.output), kMaxSyntaxErrorBytes));
    return result;
  }
  return std::nullopt;
}

}  // namespace faultline::runner
