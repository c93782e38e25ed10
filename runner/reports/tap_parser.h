// Parses the Test Anything Protocol, versions 12 to 14.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace faultline::runner {

// A test point, which is an "ok" or "not ok" line.
struct TapPoint {
  bool ok = false;
  // The number of enclosing subtests. A subtest's children come before the subtest's own point.
  std::size_t depth = 0;
  // The point's 1-based position among its siblings.
  std::size_t number = 0;
  std::string description;
  // Set if the point has a SKIP or TODO directive.
  std::optional<std::string> skip_reason;
  // The last non-diagnostic comment before the point. The `tape` library uses these comments as
  // test names.
  std::string heading;
  // The YAML block, or the comments and indented lines, that follow a "not ok" point.
  std::string diagnostics;
  // Whether a subtest's points preceded this point, and whether their number matched that subtest's
  // `1..N` line.
  bool has_subtest = false;
  bool subtest_met_plan = false;
};

// One TAP stream, as written by one producer.
struct TapStream {
  enum class Dialect { kPlain, kTape, kGlib };

  // True if the output is certainly TAP, because it has a line such as a version or `1..N`. Points
  // alone are not enough, because any program may print a line that starts with "ok".
  bool is_certain = false;
  Dialect dialect = Dialect::kPlain;
  std::vector<TapPoint> points;
  // The number of top-level points that were seen, and the number that the plan (the `1..N` line)
  // announced.
  std::size_t count = 0;
  std::optional<std::size_t> plan;
  // The reason given after a plan of `1..0`.
  std::string skip_reason;
  std::optional<std::string> bail_out;
  // The last heading, and the non-TAP lines since the last point.
  std::string heading;
  std::string other_lines;
};

// Extracts the TAP streams from a command's output, line by line.
class TapParser {
 public:
  void OnLine(std::string_view line);

  const std::vector<TapStream>& streams() const { return streams_; }
  // Returns true if the streams exceeded the size limit, so that later lines were ignored.
  bool overflowed() const { return kept_bytes_ > kMaxKeptBytes; }

 private:
  static constexpr std::size_t kMaxKeptBytes = 32 << 20;

  struct Level {
    std::size_t count = 0;
    std::optional<std::size_t> plan;
  };
  enum class Block { kNone, kAfterPoint, kYaml, kDiagnostics };

  bool ReadYaml(std::string_view line, std::size_t indentation);
  bool ReadPoint(std::string_view text, std::size_t depth);
  bool ReadPlan(std::string_view text, std::size_t depth);
  bool ReadStreamMark(std::string_view line);
  void ReadOtherLine(std::string_view line);
  void AddDiagnostic(std::string_view line);
  void StartStream();
  TapStream& stream() { return streams_.back(); }

  std::vector<TapStream> streams_ = {{}};
  // The open subtests of the last stream. The first element is at depth 1.
  std::vector<Level> subtests_;
  // True if a point of the last stream had a number, as in `ok 3`.
  bool numbered_ = false;
  // True if the last stream has ended, with a trailing plan or a "Bail out!".
  bool closed_ = false;
  Block block_ = Block::kNone;
  std::size_t yaml_indentation_ = 0;
  std::size_t kept_bytes_ = 0;
};

}  // namespace faultline::runner
