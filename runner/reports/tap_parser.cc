#include "runner/reports/tap_parser.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_replace.h"
#include "common/text.h"
#include "runner/tools/pattern.h"

namespace faultline::runner {
namespace {

constexpr std::size_t kSubtestIndentation = 4;
constexpr std::size_t kMaxSubtestDepth = 32;
constexpr std::size_t kMaxDescriptionBytes = 1000;
constexpr std::size_t kMaxDiagnosticBytes = 16 << 10;

void SetDescription(std::string_view text, TapPoint& point) {
  static const Pattern kDirective(R"(^(?:(.*?)\s+)??#\s*(?i:skip\S*|todo\b)\s*(.*)$)");
  // Matches the timings that node-tap and bats append, which differ between runs.
  static const Pattern kTiming(R"( # (time=\S+|timeout after \d+s)$| in \d+(ms|sec)$)");
  std::string description(text);
  if (std::string reason; kDirective.Find(text, description, reason)) {
    point.skip_reason = Truncate(reason, kMaxDescriptionBytes);
  }
  description =
      absl::StrReplaceAll(kTiming.ReplaceAll(description, ""), {{"\\#", "#"}, {"\\\\", "\\"}});
  point.description = Truncate(Trim(description), kMaxDescriptionBytes);
}

// Since 2.76, GLib appends an assertion's message to the case's path.
void SplitGlibMessage(TapPoint& point) {
  static const Pattern kPathAndMessage(R"(^(/\S+) - (.*))");
  kPathAndMessage.Find(std::string(point.description), point.description, point.diagnostics);
}

}  // namespace

void TapParser::OnLine(std::string_view line) {
  if (overflowed()) return;
  const std::size_t indentation = std::min(line.find_first_not_of(' '), line.size());
  if (ReadYaml(line, indentation)) return;

  const std::string_view text = line.substr(indentation);
  const std::size_t depth = indentation / kSubtestIndentation;
  const bool may_be_tap = indentation % kSubtestIndentation == 0 && depth <= kMaxSubtestDepth;
  if (may_be_tap && (ReadPoint(text, depth) || ReadPlan(text, depth))) return;
  if (!ReadStreamMark(line)) ReadOtherLine(line);
}

bool TapParser::ReadYaml(std::string_view line, std::size_t indentation) {
  if (block_ == Block::kAfterPoint) {
    const bool opens = indentation > 0 && Trim(line) == "---";
    block_ = opens ? Block::kYaml : Block::kDiagnostics;
    yaml_indentation_ = indentation;
    return opens;
  }
  if (block_ != Block::kYaml) return false;
  // A truncated block ends where its indentation ends.
  const bool inside = indentation >= yaml_indentation_ || Trim(line).empty();
  if (!inside || (indentation == yaml_indentation_ && Trim(line) == "...")) {
    block_ = Block::kNone;
  } else {
    AddDiagnostic(line.substr(std::min(line.size(), yaml_indentation_)));
  }
  return inside;
}

bool TapParser::ReadPoint(std::string_view text, std::size_t depth) {
  static const Pattern kPoint(R"(^(not )?ok(?: +(\d+))?(?: -)?(?: (.*))?$)");
  std::string negation;
  std::string number;
  std::string description;
  if (!text.starts_with("ok") && !text.starts_with("not ok")) return false;
  // `go test` starts a package's summary with "ok" and a tab.
  if (!kPoint.Find(text, negation, number, description) || text.starts_with("ok  \t")) return false;
  // In a stream of numbered points, a bare "ok" is a test's own output.
  if (number.empty() && negation.empty() && (numbered_ || closed_)) return false;

  // A point numbered 1 begins another producer's stream if it is a top-level point that follows
  // others, or is in a subtest after the stream's plan has been met.
  const bool planned_all = stream().plan && stream().count >= *stream().plan;
  const bool restarts = number == "1" && (depth == 0 ? stream().count > 0 : planned_all);
  if (closed_ || restarts) StartStream();
  numbered_ |= !number.empty();

  TapPoint point = {.ok = negation.empty(), .depth = depth, .heading = stream().heading};
  SetDescription(description, point);
  if (stream().dialect == TapStream::Dialect::kGlib && !point.ok) SplitGlibMessage(point);
  if (subtests_.size() > depth) {
    const Level& subtest = subtests_[depth];
    point.has_subtest = true;
    point.subtest_met_plan = subtest.plan == subtest.count;
  }
  subtests_.resize(depth);
  point.number = ++(depth == 0 ? stream().count : subtests_.back().count);

  kept_bytes_ += sizeof point + text.size() + point.heading.size();
  stream().points.push_back(std::move(point));
  stream().other_lines.clear();
  block_ = Block::kAfterPoint;
  return true;
}

bool TapParser::ReadPlan(std::string_view text, std::size_t depth) {
  static const Pattern kPlan(R"(^1\.\.(\d{1,9})\s*(?:#\s*(?i:skip\S*)?\s*(.*))?$)");
  std::size_t count = 0;
  std::string reason;
  if (!text.starts_with("1..") || !kPlan.Find(text, count, reason)) return false;
  block_ = Block::kNone;
  if (depth > 0) {
    subtests_.resize(depth);
    subtests_.back().plan = count;
    return true;
  }
  // A plan (`1..N`) may come before or after its points. If the earlier lines only happened to
  // start with "ok", this plan begins a new stream.
  const bool stray = !stream().is_certain && !numbered_ && stream().count != count;
  if (stream().plan || closed_ || (stray && stream().count > 0)) StartStream();
  stream().is_certain = true;
  stream().plan = count;
  stream().skip_reason = Truncate(reason, kMaxDescriptionBytes);
  kept_bytes_ += stream().skip_reason.size();
  closed_ = stream().count > 0 || count == 0;
  return true;
}

// Reads a line that only a TAP producer prints: a version, a "Bail out!", GLib's opening line, or
// Perl's warning about a missing plan. Returns false for any other line.
bool TapParser::ReadStreamMark(std::string_view line) {
  static const Pattern kVersion(R"(^TAP version 1[234]$)");
  static const Pattern kBailOut(R"(^\s*Bail out!\s*(.*)$)");
  const bool has_content = stream().plan || !stream().points.empty() || closed_;
  const bool is_glib = line.starts_with("# random seed: R0");
  if (std::string reason; Contains(line, "Bail out!") && kBailOut.Find(line, reason)) {
    if (!stream().bail_out) stream().bail_out = Truncate(reason, kMaxDescriptionBytes);
    closed_ = true;
  } else if (is_glib || (line.starts_with("TAP") && kVersion.Find(line))) {
    if (has_content) StartStream();
    if (is_glib) stream().dialect = TapStream::Dialect::kGlib;
  } else if (!line.starts_with("# Tests were run but no plan was declared")) {
    return false;
  }
  stream().is_certain = true;
  block_ = Block::kNone;
  return true;
}

void TapParser::ReadOtherLine(std::string_view line) {
  const std::string_view text = Trim(line);
  const bool is_comment = text.starts_with('#');
  if (text.starts_with("# Subtest") || (!is_comment && !line.starts_with(' ') && !text.empty())) {
    block_ = Block::kNone;
  }
  if (block_ == Block::kDiagnostics && !stream().points.back().ok) {
    return AddDiagnostic(is_comment ? Trim(text.substr(1)) : text);
  }
  // The `tape` library is recognised by its summary line or by its own stack frames.
  if (line.starts_with("# pass  ") || Contains(line, "/tape/lib/test.js:")) {
    stream().dialect = TapStream::Dialect::kTape;
  }
  if (line.starts_with("# ")) {
    stream().heading = Truncate(line.substr(2), kMaxDescriptionBytes);
  } else if (stream().is_certain || numbered_) {
    std::string& kept = stream().other_lines;
    if (kept.size() + line.size() < kMaxDiagnosticBytes) kept.append(line).append("\n");
  }
}

void TapParser::AddDiagnostic(std::string_view line) {
  TapPoint& point = stream().points.back();
  // Keep Node's suite marker, which also follows a passing point.
  if (point.ok && line != "type: 'suite'") return;
  if (point.diagnostics.size() + line.size() >= kMaxDiagnosticBytes) return;
  point.diagnostics.append(line).append("\n");
  kept_bytes_ += line.size() + 1;
}

void TapParser::StartStream() {
  const TapStream& last = stream();
  kept_bytes_ += sizeof last + last.other_lines.size() + last.heading.size() +
                 last.bail_out.value_or("").size();
  // Keep numbered points that have no plan: they show that a producer died.
  if (!last.is_certain && !numbered_) streams_.pop_back();
  streams_.emplace_back();
  subtests_.clear();
  numbered_ = closed_ = false;
  block_ = Block::kNone;
}

}  // namespace faultline::runner
