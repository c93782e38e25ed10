#include "runner/outcome/symptom.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "common/text.h"
#include "runner/ecosystems/files.h"
#include "runner/ecosystems/languages.h"
#include "runner/outcome/printed_errors.h"
#include "runner/tools/output.h"

namespace faultline::runner {
namespace {

constexpr std::size_t kMaxNameBytes = 200;
constexpr std::size_t kMaxBriefMessageBytes = 200;
constexpr std::size_t kMaxFailureMessageBytes = 2000;
constexpr std::size_t kMaxLocationBytes = 500;
constexpr std::size_t kMaxSourceLineBytes = 200;
constexpr int kLinesAround = 2;

std::string Excerpt(const std::vector<std::string>& source, int line) {
  const int last = std::min(line + kLinesAround, static_cast<int>(source.size()));
  const std::size_t width = std::to_string(last).size();
  std::string excerpt;
  for (int number = std::max(line - kLinesAround, 1); number <= last; ++number) {
    const std::string& text = source[number - 1];
    excerpt += fmt::format("{} {:>{}} |{}{}\n", number == line ? '>' : ' ', number, width,
                           text.empty() ? "" : " ", TruncateEscaped(text, kMaxSourceLineBytes));
  }
  if (!excerpt.empty()) excerpt.pop_back();
  return excerpt;
}

int FirstLineWith(const std::vector<std::string>& source, std::string_view name) {
  const auto found =
      std::ranges::find_if(source, [&](const std::string& line) { return Contains(line, name); });
  return found == source.end() ? 1 : static_cast<int>(found - source.begin()) + 1;
}

// Returns whether the location is in a test, in code that a test tool loads for every test (such as
// conftest.py), or in the source under test.
v1::Symptom::Origin OriginOf(const SourceLocation& location, const TreeView& tree,
                             const TestFilePredicate& is_test_file) {
  const std::string& path = location.path.native();
  if (IsTestHook(path)) return v1::Symptom::ORIGIN_TEST_SUPPORT;
  const bool in_test =
      is_test_file(path) ||
      IsInlineTestLine(path, tree.Read(tree.root_inside() / path).value_or(""), location.line);
  return in_test ? v1::Symptom::ORIGIN_TEST : v1::Symptom::ORIGIN_SOURCE;
}

}  // namespace

std::string TruncateEscaped(std::string_view text, std::size_t max_bytes) {
  std::size_t kept = max_bytes;
  std::string clipped = Truncate(text, kept);
  // The three extra bytes are for the "..." that Truncate appends.
  while (EscapeBytes(clipped).size() > max_bytes + 3) {
    kept /= 2;
    clipped = Truncate(text, kept);
  }
  return clipped;
}

v1::Symptom DescribeFully(const Problem& problem, const TreeView& tree,
                          const TestFilePredicate& is_test_file) {
  v1::Symptom symptom;
  symptom.set_type(TruncateEscaped(problem.type(), kMaxNameBytes));
  symptom.set_message(TruncateEscaped(PlainMessage(problem), kMaxFailureMessageBytes));
  std::optional<SourceLocation> location = tree.Locate(WithoutColours(problem.trace()));
  if (const auto missing_name = FindMissingName(problem, location ? tree.Line(*location) : "")) {
    SetMissingName(*missing_name, symptom);
  }
  if (!location) return symptom;

  const std::vector<std::string> source = tree.Source(*location);
  if (location->line == 0) location->line = FirstLineWith(source, symptom.missing_name());
  symptom.set_location(fmt::format(
      "{}:{}", TruncateEscaped(location->path.string(), kMaxLocationBytes), location->line));
  symptom.set_excerpt(Excerpt(source, location->line));
  symptom.set_origin(OriginOf(*location, tree, is_test_file));
  return symptom;
}

v1::Symptom DescribeBriefly(const Problem& problem, const TreeView& tree,
                            const TestFilePredicate& is_test_file) {
  // If the error is that a name does not exist, the verdict depends on whether the test or the
  // source used that name. Only such problems are worth reading the tree to locate.
  v1::Symptom symptom;
  if (FindMissingName(problem, "")) symptom = DescribeFully(problem, tree, is_test_file);
  symptom.clear_location();
  symptom.clear_excerpt();
  symptom.set_type(TruncateEscaped(problem.type(), kMaxNameBytes));
  symptom.set_message(TruncateEscaped(PlainMessage(problem), kMaxBriefMessageBytes));
  return symptom;
}

void SetMissingName(const MissingName& missing_name, v1::Symptom& symptom) {
  symptom.set_missing(missing_name.kind);
  symptom.set_missing_name(TruncateEscaped(missing_name.name, kMaxNameBytes));
}

void ClearMissingName(v1::Symptom& symptom) {
  symptom.clear_missing();
  symptom.clear_missing_name();
}

}  // namespace faultline::runner
