#include "cli/admin/cells.h"

#include <fmt/core.h>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "common/clock.h"

namespace faultline::cli {

std::string EnumLabel(const std::string& enum_value) {
  return absl::AsciiStrToLower(absl::StrReplaceAll(
      enum_value, {{"ATTEMPT_ENDING_", ""}, {"ROLE_", ""}, {"STATE_", ""}, {"_", " "}}));
}

std::string Hours(const google::protobuf::Duration& duration) {
  return fmt::format("{:.3f}", absl::ToDoubleHours(FromProto(duration)));
}

std::string PoolLabel(const std::string& pool, bool hosted) {
  if (pool.empty()) return "";
  return fmt::format("{} ({})", pool, hosted ? "hosted" : "self-hosted");
}

Page SentencePage(std::string text) {
  Page page;
  page.AddParagraph(std::move(text));
  return page;
}

Page TableOrSentence(const std::vector<std::string>& headings, const std::vector<Row>& rows,
                     std::string sentence) {
  if (rows.empty()) return SentencePage(std::move(sentence));
  Page page;
  page.AddTable(headings, rows);
  return page;
}

Page SecretPage(const v1::Token& token) {
  // A paragraph is never truncated at the terminal's width.
  return SentencePage(token.secret());
}

}  // namespace faultline::cli
