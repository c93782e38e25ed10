#include "runner/reports/program_ends.h"

#include <algorithm>
#include <csignal>
#include <map>
#include <optional>
#include <utility>

#include "common/text.h"
#include "runner/reports/reported_failure.h"
#include "runner/tools/pattern.h"

namespace faultline::runner {
namespace {

// How a test program ended.
struct ProgramEnd {
  enum class Kind { kExited, kSignalled, kTimedOut };

  Kind kind = Kind::kExited;
  // The exit code or the signal, or zero if unknown.
  int code = 0;

  bool operator==(const ProgramEnd&) const = default;
};

ProgramEnd EndFromCTestStatus(std::string_view status) {
  static const std::map<std::string_view, int> kSignals = {
      {"SEGFAULT", SIGSEGV},           {"ILLEGAL", SIGILL},
      {"NUMERICAL", SIGFPE},           {"INTERRUPT", SIGINT},
      {"Bus error", SIGBUS},           {"OTHER_FAULT", 0},
      {"Subprocess aborted", SIGABRT}, {"Child aborted", SIGABRT},
      {"Subprocess killed", SIGKILL},  {"Subprocess terminated", SIGTERM}};
  if (status == "Timeout") return {ProgramEnd::Kind::kTimedOut};
  if (status.starts_with("SIG")) return {ProgramEnd::Kind::kSignalled, SignalNamed(status)};
  const auto signal = kSignals.find(status);
  if (signal == kSignals.end()) return {};
  return {ProgramEnd::Kind::kSignalled, signal->second};
}

// Removes the project and suite prefix, which Meson writes differently in XML and in its output.
std::string LastPartOf(const std::string& name) {
  static const Pattern kQualifiers("^.*(:| / )");
  return kQualifiers.ReplaceAll(name, "");
}

// The endings that CTest and Meson printed, by test name.
struct PrintedEnds {
  std::map<std::string, ProgramEnd> of_ctest;
  // The keys are test names without their project and suite prefix (see LastPartOf).
  std::map<std::string, ProgramEnd> of_meson;

  std::optional<ProgramEnd> Find(const Case& test) const {
    if (const auto end = of_ctest.find(test.name()); end != of_ctest.end()) return end->second;
    const auto end = of_meson.empty() ? of_meson.end() : of_meson.find(LastPartOf(test.name()));
    if (end == of_meson.end()) return std::nullopt;
    return end->second;
  }
};

PrintedEnds ReadPrintedEnds(std::string_view output) {
  static const Pattern kCTestLine(R"(^\t *\d+ - (.+) \(([\w ]+)\)(?: +\S.*)?$)");
  static const Pattern kMesonLine(R"(^ *\d+/\d+ (.+?) +(FAIL|TIMEOUT) +[\d.]+ ?s(.*)$)");
  static const Pattern kMesonSignal(R"(signal (\d+))");
  static const Pattern kMesonExit(R"(exit status (\d+))");
  PrintedEnds ends;
  for (const std::string_view line : Lines(output)) {
    std::string name;
    std::string status;
    std::string detail;
    if (kCTestLine.Find(line, name, status)) {
      ends.of_ctest[name] = EndFromCTestStatus(status);
    } else if (kMesonLine.Find(line, name, status, detail)) {
      ProgramEnd& end = ends.of_meson[LastPartOf(name)];
      if (status == "TIMEOUT") {
        end = {ProgramEnd::Kind::kTimedOut};
      } else if (kMesonSignal.Find(detail, end.code)) {
        end.kind = ProgramEnd::Kind::kSignalled;
      } else if (end.kind == ProgramEnd::Kind::kExited) {
        kMesonExit.Find(detail, end.code);
      }
    }
  }
  return ends;
}

// A shell exits with 126 if a program is not executable, and with 127 if it is not found.
bool CouldNotStart(int exit_code) {
  return exit_code == 126 || exit_code == 127;
}

// Returns the most severe ending in the trace. The trace does not map programs to cases, so this is
// used for every unexplained failure.
ProgramEnd WorstEnd(const Trace& trace) {
  ProgramEnd worst;
  for (const TracedProgram& program : trace.programs) {
    if (worst.kind == ProgramEnd::Kind::kExited && program.end == TracedProgram::End::kExited &&
        CouldNotStart(program.code)) {
      worst.code = program.code;
    }
    // SIGPIPE is ignored, because it ends programs in ordinary pipelines.
    if (program.end != TracedProgram::End::kSignalled || program.code == SIGPIPE) continue;
    // An abort may be a failed assertion, so any other signal takes priority.
    if (worst.kind == ProgramEnd::Kind::kExited || worst.code == SIGABRT) {
      worst = {ProgramEnd::Kind::kSignalled, program.code};
    }
  }
  return worst;
}

void AddProgramResult(const ProgramEnd& end, const Case& test, const ProgramReader& read_program,
                      Report& report) {
  if (end.kind == ProgramEnd::Kind::kTimedOut) {
    Obstacle timeout = MakeObstacle(v1::CAUSE_TIMEOUT, test.name() + " reached its time limit");
    timeout.set_case_name(test.name());
    return AddObstacle(report, std::move(timeout));
  }
  const int cases = report.cases_size();
  const Termination termination =
      end.kind == ProgramEnd::Kind::kSignalled
          ? Termination{Termination::Kind::kSignalled, end.code}
          : Termination{Termination::Kind::kExited, std::max(end.code, 1)};
  read_program(test, termination, report);
  if (report.cases_size() > cases) report.mutable_cases(cases)->set_output(test.output());
}

}  // namespace

void AddFailedProgram(Report& report, const std::string& name, std::string_view status,
                      const std::string& output) {
  AddFailure(report, name, v1::FAILURE_KIND_UNSPECIFIED,
             MakeProblem(status, "the test program failed"));
  report.mutable_cases()->rbegin()->set_ending_unknown(true);
  report.mutable_cases()->rbegin()->set_output(output);
}

void ExplainProgramEnds(std::string_view tool_output, const Trace& trace,
                        const ProgramReader& read_program, Report& report) {
  const ProgramEnd worst = WorstEnd(trace);
  for (Obstacle& obstacle : *report.mutable_obstacles()) {
    if (obstacle.cause() == v1::CAUSE_CRASH && obstacle.signal() == 0 &&
        worst.kind == ProgramEnd::Kind::kSignalled) {
      obstacle.set_signal(worst.code);
    }
  }

  const PrintedEnds printed = ReadPrintedEnds(tool_output);
  google::protobuf::RepeatedPtrField<Case> cases;
  cases.Swap(report.mutable_cases());
  for (Case& test : cases) {
    const bool unexplained = test.ending_unknown();
    const std::string& status = test.problem().type();
    std::optional<ProgramEnd> end =
        unexplained && !status.empty() ? EndFromCTestStatus(status) : printed.Find(test);
    // CTest does not print a failed program's exit code, so take it from the trace.
    if (end == ProgramEnd() && worst.kind == ProgramEnd::Kind::kExited) end = worst;
    if (unexplained && !end && !trace.complete) {
      AddObstacle(report,
                  MakeObstacle(v1::CAUSE_NO_REPORT, "nothing shows whether " + test.name() +
                                                        " failed a check, crashed or timed out"));
      continue;
    }
    // Meson's XML reports a program that timed out as passed.
    const bool timed_out = end && end->kind == ProgramEnd::Kind::kTimedOut;
    if (unexplained || timed_out) {
      AddProgramResult(end.value_or(worst), test, read_program, report);
    } else {
      *report.add_cases() = std::move(test);
    }
  }
}

}  // namespace faultline::runner
