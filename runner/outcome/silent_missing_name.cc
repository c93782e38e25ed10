#include "runner/outcome/silent_missing_name.h"

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "common/text.h"
#include "runner/ecosystems/toolsets.h"
#include "runner/outcome/process_tree.h"
#include "runner/outcome/symptom.h"
#include "runner/tools/output.h"

namespace faultline::runner {
namespace {

constexpr std::size_t kMaxTraceLinesSearched = 30;
constexpr std::size_t kMaxSitesSearched = 5;

// Returns the frames of the trace that are in test files, innermost first.
std::vector<SourceLocation> TestFrames(const RunFacts& facts, const TreeView& tree,
                                       const std::string& trace, const v1::Symptom& symptom) {
  std::vector<SourceLocation> frames;
  const std::optional<SourceLocation> innermost = tree.Locate(trace);
  if (innermost && symptom.origin() == v1::Symptom::ORIGIN_TEST) frames.push_back(*innermost);
  std::vector<std::string_view> lines = Lines(trace);
  lines.resize(std::min(lines.size(), kMaxTraceLinesSearched));
  for (const std::string_view line : lines) {
    const std::optional<SourceLocation> frame = tree.Locate(line);
    if (!frame || !facts.is_test_file(frame->path)) continue;
    if (frames.empty() || frame->path != frames.back().path || frame->line != frames.back().line) {
      frames.push_back(*frame);
    }
  }
  return frames;
}

// Returns the test files that were run as programs or scripts. If any failed, returns only those.
std::vector<SourceLocation> TestScripts(const RunFacts& facts) {
  std::set<fs::path> all;
  std::set<fs::path> failed;
  for (const TracedProgram& program : facts.programs) {
    const std::optional<fs::path> file = ScriptRunBy(program, facts.tree);
    if (!file || !facts.is_test_file(*file)) continue;
    all.insert(*file);
    if (ProgramFailed(program)) failed.insert(*file);
  }
  std::vector<SourceLocation> scripts;
  for (const fs::path& file : failed.empty() ? all : failed) scripts.push_back({file});
  return scripts;
}

}  // namespace

void DetectSilentMissingName(const RunFacts& facts, const TreeView& tree,
                             std::string_view case_name, const Problem& problem,
                             v1::Symptom& symptom) {
  // Stop if the error already says which name is missing. The exception is an error about a missing
  // member of a value: it may name only the test's local alias for what is missing, so go on to
  // search for the real name.
  if (symptom.missing() != v1::Symptom::MISSING_UNSPECIFIED &&
      symptom.missing() != v1::Symptom::MISSING_MEMBER) {
    return;
  }
  std::vector<SourceLocation> locations =
      symptom.location().empty()
          ? TestScripts(facts)
          : TestFrames(facts, tree, WithoutColours(problem.trace()), symptom);
  locations.resize(std::min(locations.size(), kMaxSitesSearched));
  for (const SourceLocation& location : locations) {
    for (const Toolset* toolset : Toolsets()) {
      const auto find = toolset->messages.find_silent_missing_name;
      if (find == nullptr) continue;
      if (const auto missing_name =
              find({location, case_name, facts.output, facts.programs}, tree)) {
        SetMissingName(*missing_name, symptom);
        symptom.set_origin(v1::Symptom::ORIGIN_TEST);
        return;
      }
    }
  }
}

}  // namespace faultline::runner
