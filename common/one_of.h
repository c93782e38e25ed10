// Tests whether a word is in a short list.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <string_view>

namespace faultline {

inline bool IsOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

}  // namespace faultline
