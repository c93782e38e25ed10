#include "cli/admin/csv.h"

#include <fmt/format.h>

#include <algorithm>

#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "common/text.h"

namespace faultline::cli {
namespace {

bool IsNumber(const std::string& text) {
  double ignored = 0;
  return text.find_first_not_of("-.0123456789") == std::string::npos &&
         absl::SimpleAtod(text, &ignored);
}

std::string Cell(const std::string& raw) {
  std::string text = PrintableLine(raw);
  if (IsNumber(text)) return text;
  const std::string_view start = Trim(text).substr(0, 1);
  if (!start.empty() && Contains("=+-@", start)) text.insert(0, "'");
  // Some spreadsheets split at semicolons, and the rest could then start with a formula.
  if (text.find_first_of("\",;") == std::string::npos) return text;
  return fmt::format(
      "\"{}\"",
      absl::StrReplaceAll(
          text, {{"\"", "\"\""}, {";=", ";'="}, {";+", ";'+"}, {";-", ";'-"}, {";@", ";'@"}}));
}

}  // namespace

std::string CsvLine(const std::vector<std::string>& cells) {
  std::vector<std::string> safe(cells.size());
  std::ranges::transform(cells, safe.begin(), Cell);
  return fmt::format("{}\r\n", fmt::join(safe, ","));
}

}  // namespace faultline::cli
