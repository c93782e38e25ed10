// The syntax of the Test Anything Protocol, versions 12 to 14.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace faultline::runner {

// An "ok" or "not ok" line.
struct TapPoint {
  bool ok = false;
  // Zero at the top, and one more for each subtest around it. A subtest's points come before its
  // own.
  std::size_t depth = 0;
  // Its position among its siblings, from 1.
  std::size_t number = 0;
  std::string description;
  // Set by SKIP and TODO.
  std::optional<std::string> skip_reason;
  // The last comment before it that was no diagnostic. tape names its tests so.
  std::string heading;
  // The YAML block, or the comments and indented lines, that follow a point which is not ok.
  std::string diagnostics;
  bool has_subtest = false;
  bool subtest_met_plan = false;
};

// One producer's output.
struct TapStream {
  enum class Dialect { kPlain, kTape, kGlib };

  // False if it has only points, which any program may happen to print.
  bool is_certain = false;
  Dialect dialect = Dialect::kPlain;
  std::vector<TapPoint> points;
  // Both are of the top level.
  std::size_t count = 0;
  std::optional<std::size_t> plan;
  // What follows a plan of no tests.
  std::string skip_reason;
  std::optional<std::string> bail_out;
  // The last heading, and the lines since the last point that are not TAP.
  std::string heading;
  std::string other_lines;
};

// Picks the streams out of a command's output, line by line.
class TapParser {
 public:
  void OnLine(std::string_view line);

  const std::vector<TapStream>& streams() const { return streams_; }
  // The output held more than is kept.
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
  // The open subtests of the last stream, from depth 1.
  std::vector<Level> subtests_;
  bool numbered_ = false;
  // The last stream's plan came after its points, or it bailed out.
  bool closed_ = false;
  Block block_ = Block::kNone;
  std::size_t yaml_indentation_ = 0;
  std::size_t kept_bytes_ = 0;
};

}  // namespace faultline::runner
