#include "runner/execution/script_log.h"

#include <re2/re2.h>

#include "common/status.h"
#include "common/text.h"

namespace faultline::runner {
namespace {

constexpr std::size_t kLongestLine = 500;
constexpr int kExcerptLines = 8;

bool ReadsLikeAnError(const std::string& line) {
  static const RE2 kPattern(
      R"((?i)(^|\s)(error|fatal)( TS\d+|\[\w+\])?:|^[\w.]*(error|exception):|^npm (err!|error))"
      R"(|^cmake error|undefined reference)",
      RE2::Latin1);
  return RE2::PartialMatch(line, kPattern);
}

std::string HowItEnded(const Ending& ending) {
  switch (ending.kind) {
    case Ending::Kind::kExited:
      return fmt::format("exited with {}", ending.code);
    case Ending::Kind::kSignalled:
      return fmt::format("was killed by signal {}", ending.code);
    case Ending::Kind::kTimedOut:
    case Ending::Kind::kCapped:
      return "reached " + ending.detail;
    case Ending::Kind::kNotStarted:
      break;
  }
  return fmt::format("failed ({})", ending.detail);
}

}  // namespace

void ScriptLog::Add(std::string_view output) {
  while (!output.empty()) {
    const std::size_t end = output.find_first_of("\r\n");
    line_ += output.substr(0, std::min(end, kLongestLine - line_.size()));
    if (end == std::string_view::npos) return;
    EndLine();
    output.remove_prefix(end + 1);
  }
}

void ScriptLog::EndLine() {
  if (!Trim(line_).empty()) {
    last_line_ = line_;
    if (first_error_.empty() ? ReadsLikeAnError(line_) : lines_of_first_error_ < kExcerptLines) {
      first_error_ += line_ + '\n';
      ++lines_of_first_error_;
    }
  }
  line_.clear();
}

v1::RunResult ScriptLog::Failure(v1::Cause cause, std::string_view what,
                                 const Ending& ending) const {
  ScriptLog whole = *this;
  whole.EndLine();
  const std::string& excerpt = whole.first_error_.empty() ? whole.last_line_ : whole.first_error_;
  std::string message = fmt::format("{} {}", what, HowItEnded(ending));
  if (!excerpt.empty()) message += fmt::format(": {}", Trim(FirstLine(excerpt)));

  v1::RunResult result;
  result.set_outcome(v1::OUTCOME_DID_NOT_RUN);
  result.set_cause(ending.kind == Ending::Kind::kCapped ? v1::CAUSE_RESOURCE_CAP : cause);
  result.mutable_obstacle()->set_message(message);
  result.mutable_obstacle()->set_excerpt(excerpt);
  return result;
}

}  // namespace faultline::runner
