#include "runner/outcome/command_reports.h"

#include <algorithm>
#include <csignal>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "runner/ecosystems/toolsets.h"
#include "runner/outcome/output_classifier.h"
#include "runner/outcome/process_tree.h"
#include "runner/reports/hooks.h"
#include "runner/reports/junit.h"
#include "runner/reports/program_ends.h"
#include "runner/sandbox/shim/collected_files.h"
#include "runner/tools/pattern.h"

namespace faultline::runner {
namespace {

absl::Status ReadPackedJunit(const fs::path& exchange, Report& report) {
  ASSIGN_OR_RETURN(const std::string packed, ToolArtifacts{exchange}.Read(kCollectedReports));
  std::optional<std::vector<shim::CollectedFile>> files = shim::Unpack(packed);
  if (!files) {
    return BadInput("it names too many files, or more than {} MiB", shim::kMaxCollectedBytes >> 20);
  }
  if (files->empty()) return BadInput("it was not written");
  // Tools write other XML files beside their reports.
  std::erase_if(*files, [](const auto& file) { return !LooksLikeJunit(file.content); });
  if (files->empty()) return BadInput("it is not JUnit XML");
  for (const shim::CollectedFile& file : *files) ReadJunit(file.content, report);
  return absl::OkStatus();
}

// Judges a case that is a whole test program, as in CTest, by its exit status and output. Only the
// C and C++ toolset has a reader for that.
void ReadProgram(const RunFacts& facts, const Case& test, const Termination& termination,
                 Report& report) {
  const Toolset* toolset = *std::ranges::find_if(
      Toolsets(), [](const Toolset* each) { return each->read_test_program != nullptr; });
  toolset->read_test_program(
      {test.name(), termination, test.output(), facts.tree, facts.is_test_file}, report);
}

// If the TAP ended early and a signal killed the program that printed it, adds that crash as an
// obstacle (a reason why a test did not run). The TAP alone does not show why it ended.
void AddProducerCrash(const Trace& run, Report& report) {
  const std::vector<const TracedProgram*> chain = FailureChain(run);
  if (chain.empty() || chain.back()->end != TracedProgram::End::kSignalled ||
      std::ranges::count(report.obstacles(), v1::CAUSE_EARLY_EXIT, &Obstacle::cause) == 0) {
    return;
  }
  AddObstacle(report, KilledBy(chain.back()->code, chain.back()->path.filename().native()));
}

// Adds an obstacle if a test script could not find a command. The shell continues after that error,
// so the script reports a misleading failure.
void AddMissingCommand(const RunFacts& facts, Report& report) {
  static const Pattern kNotFound(R"((?m)^(\S+): (?:line )?(\d+): (\S+): (?:command )?not found$)");
  std::string script;
  std::string line;
  std::string command;
  if (!kNotFound.Find(facts.output, script, line, command)) return;
  const std::optional<fs::path> path = facts.tree.FromRoot(script);
  if (!path || !facts.is_test_file(*path)) return;
  AddObstacle(report, MakeObstacle(v1::CAUSE_TOOL_MISSING,
                                   MakeProblem("", command + ": not found", script + ":" + line)));
}

}  // namespace

TestProcess ReadCollectedJunit(const RunFacts& facts, const fs::path& exchange,
                               std::string_view pattern, const Trace& run) {
  TestProcess process = {v1::EVIDENCE_REPORT, "junit", {}, facts.tree, facts.termination};
  Report& report = process.report;
  report.set_began(true);
  if (const absl::Status read = ReadPackedJunit(exchange, report); !read.ok()) {
    AddObstacle(report,
                MakeObstacle(v1::CAUSE_NO_REPORT, fmt::format("cannot use the report {}: {}",
                                                              pattern, MessageOf(read))));
  }
  ExplainProgramEnds(facts.output, run, std::bind_front(ReadProgram, std::cref(facts)), report);
  FindHookFailures(facts.tree, report);
  ClassifyCaseOutputs(report);
  return process;
}

std::optional<TestProcess> FinishTap(const RunFacts& facts, ReportReader& tap, const Trace& run) {
  std::optional<Report> report = tap.Finish({.output = facts.output});
  if (!report) return std::nullopt;
  FindHookFailures(facts.tree, *report);
  AddProducerCrash(run, *report);

  const bool failed = std::ranges::count(report->cases(), STATE_FAILED, &Case::state) > 0;
  if (failed) AddMissingCommand(facts, *report);

  Termination termination = facts.termination;
  // GLib aborts after it reports a failure, so that abort is not a crash.
  if (failed && termination.kind == Termination::Kind::kSignalled && termination.code == SIGABRT) {
    termination = {Termination::Kind::kExited, 1};
  }
  return TestProcess{v1::EVIDENCE_REPORT, "tap", *std::move(report), facts.tree, termination};
}

}  // namespace faultline::runner
