#include "runner/execution/script_log.h"

#include <utility>

#include "common/status.h"
#include "common/text.h"
#include "runner/outcome/printed_errors.h"
#include "runner/outcome/symptom.h"
#include "runner/tools/pattern.h"

namespace faultline::runner {
namespace {

constexpr std::size_t kMaxLineBytes = 500;
constexpr std::size_t kMaxExcerptBytes = 3000;
constexpr std::size_t kExcerptLines = 8;

bool IsErrorLine(std::string_view line) {
  static const Pattern kError(
      R"((?i)(^|\s)(error|fatal)( \w+\d|\[\w+\])?:|^[\w.]*(error|exception):|^\w+ err(or\b|!))");
  return kError.Find(line) || FindBuildError(line);
}

std::string DescribeTermination(const Termination& termination) {
  switch (termination.kind) {
    case Termination::Kind::kExited:
      return fmt::format("exited with {}", termination.code);
    case Termination::Kind::kSignalled:
      return fmt::format("was killed by signal {}", termination.code);
    case Termination::Kind::kTimedOut:
    case Termination::Kind::kCapped:
      return termination.detail;
    case Termination::Kind::kNotStarted:
      break;
  }
  return fmt::format("failed ({})", termination.detail);
}

}  // namespace

ScriptLog::ScriptLog(std::string name)
    : name_(std::move(name)), output_([this](std::string_view line) { AddLine(line); }) {}

void ScriptLog::AddLine(std::string_view line) {
  if (first_error_.empty() ? IsErrorLine(line) : lines_of_first_error_ < kExcerptLines) {
    first_error_.append(line).push_back('\n');
    ++lines_of_first_error_;
  }
}

v1::RunResult ScriptLog::Failure(v1::Cause cause, const Termination& termination) {
  output_.Close();
  const bool recognised = !first_error_.empty();
  const std::string line(Trim(recognised ? FirstLine(first_error_) : LastLines(output_.tail(), 1)));
  const std::string excerpt = recognised ? first_error_ : LastLines(output_.tail(), kExcerptLines);

  v1::RunResult result;
  result.set_outcome(v1::OUTCOME_DID_NOT_RUN);
  result.set_cause(termination.kind == Termination::Kind::kCapped ? v1::CAUSE_RESOURCE_CAP : cause);
  v1::Symptom& obstacle = *result.mutable_obstacle();
  if (const std::optional<Obstacle> compiler = FindBuildError(excerpt)) {
    if (const std::optional<MissingName> missing_name = FindMissingName(compiler->problem(), "")) {
      obstacle.set_missing(missing_name->kind);
      obstacle.set_missing_name(TruncateEscaped(missing_name->name, kMaxLineBytes));
    }
  }
  obstacle.set_message(fmt::format("{} {}{}{}", name_, DescribeTermination(termination),
                                   line.empty() ? "" : ": ", TruncateEscaped(line, kMaxLineBytes)));
  obstacle.set_excerpt(TruncateEscaped(excerpt, kMaxExcerptBytes));
  return result;
}

}  // namespace faultline::runner
