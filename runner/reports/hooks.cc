#include "runner/reports/hooks.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/text.h"
#include "runner/tools/enclosing_lines.h"
#include "runner/tools/pattern.h"

namespace faultline::runner {
namespace {

// Examining more failures would be slow, and one hook failure is enough to invalidate a run.
constexpr int kMaxFailuresExamined = 200;
constexpr std::size_t kMaxTraceLinesExamined = 100;

enum class Block { kUnknown, kTest, kHook };

// A line that opens both a test and a hook may have failed in either, so it counts as a hook.
Block BlockOpenedBy(std::string_view line) {
  static const Pattern kHookCall(
      R"((^|[{;])\s*(\w+\.)?((before|after)(Each|All)?|around|setup|teardown))"
      R"(\s*(do\b|\{|\((:\w+\)|async\b|function\b|\(|\w+ ?=>|$)))");
  static const Pattern kHookMethod(
      R"(^\s*(let!\(|(\w+ )*(def|function|void) (\w+::)?(?i:set_?up|tear_?down)))");
  static const Pattern kTest(
      R"((^|[{;])\s*((it|test|specify|example|scenario)(\.\w+)*[\s({]|(TEST\w*|@test)[ (]|)"
      R"((\w+ )*(def|function|func|fn) (?i:test)))");
  if (kHookCall.Find(line) || kHookMethod.Find(line)) return Block::kHook;
  return kTest.Find(line) ? Block::kTest : Block::kUnknown;
}

// Returns the kind of the nearest block that encloses the line, judging by indentation.
Block BlockAround(const std::vector<std::string>& source, int line) {
  const auto is_brace = [](std::string_view text) { return Trim(text) == "{"; };
  for (const std::string_view text : EnclosingLines(source, line, is_brace)) {
    if (const Block block = BlockOpenedBy(text); block != Block::kUnknown) return block;
  }
  return Block::kUnknown;
}

// Decides from a stack trace and the test's source whether a failure came from a hook.
class HookFinder {
 public:
  explicit HookFinder(const TreeView& tree) : tree_(tree) {}

  // A test may call a function that a hook defined, so any frame in a test makes this false.
  bool IsFromHook(std::string_view trace) {
    std::vector<std::string_view> lines = Lines(trace);
    lines.resize(std::min(lines.size(), kMaxTraceLinesExamined));
    bool in_hook = false;
    for (const std::string_view line : lines) {
      const std::optional<SourceLocation> location = tree_.Locate(line);
      const Block block =
          location ? BlockAround(SourceOf(*location), location->line) : Block::kUnknown;
      if (block == Block::kTest) return false;
      in_hook |= block == Block::kHook;
    }
    return in_hook;
  }

 private:
  const std::vector<std::string>& SourceOf(const SourceLocation& location) {
    if (location.path != path_) {
      path_ = location.path;
      source_ = tree_.Source(location);
    }
    return source_;
  }

  const TreeView& tree_;
  // A cache of the most recently read file.
  fs::path path_;
  std::vector<std::string> source_;
};

}  // namespace

void FindHookFailures(const TreeView& tree, Report& report) {
  HookFinder finder(tree);
  int examined = 0;
  google::protobuf::RepeatedPtrField<Case> cases;
  cases.Swap(report.mutable_cases());
  for (Case& test : cases) {
    if (test.state() == STATE_FAILED && ++examined <= kMaxFailuresExamined &&
        finder.IsFromHook(test.problem().trace())) {
      AddObstacle(report, MakeObstacle(v1::CAUSE_FIXTURE_ERROR, test.problem()));
    } else {
      *report.add_cases() = std::move(test);
    }
  }
}

}  // namespace faultline::runner
