#include "runner/outcome/case_list.h"

#include <fmt/core.h>

#include <map>
#include <string>
#include <utility>

#include "absl/strings/str_replace.h"
#include "common/ids.h"
#include "common/messages.h"
#include "common/text.h"
#include "runner/ecosystems/languages.h"
#include "runner/outcome/silent_missing_name.h"
#include "runner/outcome/symptom.h"
#include "runner/tools/pattern.h"

namespace faultline::runner {
namespace {

constexpr std::size_t kMaxIdentifierBytes = 500;
// This many failures are described in full. Further ones are described briefly.
constexpr int kFailuresInFull = 50;
// This limit leaves room for the rest of the result within 2 MiB.
constexpr std::size_t kMaxListBytes = std::size_t{2000} << 10;

// A case, with the source tree as the process that reported it saw it.
struct ListedCase {
  const Case* test;
  const TreeView* tree;
};

// Returns the cases by unique id. Skipped cases are numbered too, so that skipping a case does not
// change the id of a later case with the same name.
std::map<std::string, ListedCase> ById(std::span<const TestProcess> processes) {
  std::map<std::string, ListedCase> by_id;
  std::map<std::string, int> uses;
  for (const TestProcess& process : processes) {
    for (const Case& each : process.report.cases()) {
      const std::string name = CaseId(each.name(), process.tree);
      std::string id = name;
      while (!by_id.emplace(id, ListedCase{&each, &process.tree}).second) {
        id = fmt::format("{} #{}", name, ++uses[name] + 1);
      }
    }
  }
  return by_id;
}

v1::Failure AsFailure(const RunFacts& facts, const Case& test, const TreeView& tree, bool in_full) {
  v1::Failure failure;
  if (v1::FailureKind_IsValid(test.kind())) failure.set_kind(test.kind());
  const std::optional<fs::path> file =
      test.file().empty() ? std::nullopt : tree.FromRoot(test.file());
  if (file && file->native().size() + test.name_in_file().size() <= kMaxIdentifierBytes) {
    failure.set_file(*file);
    failure.set_name(test.name_in_file());
  }

  // The file that declares the case counts as a test file, unless it is production code that also
  // holds tests, as is common in Rust.
  const TestFilePredicate is_test_file = [&](const std::string& path) {
    return facts.is_test_file(path) ||
           (path == file && !IsSourceWithInlineTests(path, tree.Read(test.file()).value_or("")));
  };
  const auto describe = in_full ? DescribeFully : DescribeBriefly;
  *failure.mutable_symptom() = describe(test.problem(), tree, is_test_file);
  // An assertion's message may quote a missing-name error, but the test still failed on wrong
  // behaviour, not on a missing name.
  if (test.kind() == v1::FAILURE_KIND_ASSERTION) ClearMissingName(*failure.mutable_symptom());
  // Some languages raise no error for a missing name, so look for one in the source too.
  if (in_full)
    DetectSilentMissingName(facts, tree, test.name(), test.problem(), *failure.mutable_symptom());
  return failure;
}

}  // namespace

std::string CaseId(const std::string& name, const TreeView& tree) {
  static const Pattern kAddress(" at 0x[0-9a-f]{6,}");
  const std::string root = tree.root_inside().string() + "/";
  std::string stable = kAddress.ReplaceAll(absl::StrReplaceAll(name, {{root, ""}}), "");
  std::string clipped = TruncateEscaped(stable, kMaxIdentifierBytes);
  if (clipped == stable) return stable.empty() ? "(unnamed)" : stable;
  return clipped + Sha256(stable).substr(0, 16);
}

absl::Status ListCases(const RunFacts& facts, std::span<const TestProcess> processes,
                       v1::RunResult& result) {
  const std::map<std::string, ListedCase> cases = ById(processes);
  for (const auto& [id, each] : cases) {
    if (each.test->state() == STATE_PASSED) result.add_passed_cases(id);
    if (each.test->state() != STATE_FAILED) continue;
    const bool in_full = result.failures_size() < kFailuresInFull;
    v1::Failure& failure = *result.add_failures();
    failure = AsFailure(facts, *each.test, *each.tree, in_full);
    failure.set_case_id(id);
  }

  v1::RunResult on_the_wire = result;
  EscapeStrings(on_the_wire);
  if (on_the_wire.ByteSizeLong() <= kMaxListBytes) return absl::OkStatus();
  return BadInput("the list of its {} is over the limit of 2 MiB for one run; select fewer",
                  Count(cases.size(), "case"));
}

}  // namespace faultline::runner
