#pragma once

#include <re2/re2.h>

#include <string>
#include <string_view>
#include <vector>

namespace faultline::runner {

// A regular expression over bytes, so that it also matches text that is not UTF-8.
class Pattern {
 public:
  explicit Pattern(std::string_view expression) : regex_(Piece(expression), RE2::Latin1) {}

  // Returns true if the pattern matches anywhere in `text`. Stores the capture groups in `groups`,
  // which may be strings or numbers.
  template <typename... Groups>
  bool Find(std::string_view text, Groups&... groups) const {
    return RE2::PartialMatch(Piece(text), regex_, &groups...);
  }

  // Returns the first capture group of each match.
  std::vector<std::string> FindAll(std::string_view text) const {
    std::vector<std::string> groups;
    re2::StringPiece rest = Piece(text);
    for (std::string group; RE2::FindAndConsume(&rest, regex_, &group);) groups.push_back(group);
    return groups;
  }

  std::string ReplaceAll(std::string text, std::string_view replacement) const {
    RE2::GlobalReplace(&text, regex_, Piece(replacement));
    return text;
  }

 private:
  static re2::StringPiece Piece(std::string_view text) { return {text.data(), text.size()}; }

  RE2 regex_;
};

}  // namespace faultline::runner
