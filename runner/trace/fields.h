// Encodes what the runner and a sandbox's first process send each other (the commands to run, and
// the record of what they did) as sequences of NUL-terminated fields. One function template that
// visits a value's fields serves for both writing and reading.
#pragma once

#include <charconv>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace faultline::runner {

// Appends fields to a string.
class FieldWriter {
 public:
  void operator()(const std::string& text) { bytes_.append(text).push_back('\0'); }
  void operator()(std::integral auto number) { (*this)(std::to_string(number)); }

  template <typename Item, typename Visit>
  void List(std::vector<Item>& items, Visit&& visit) {
    (*this)(items.size());
    for (Item& item : items) visit(item);
  }

  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

// Reads the fields that a FieldWriter wrote. Check succeeded() afterwards.
class FieldReader {
 public:
  explicit FieldReader(std::string_view bytes) : rest_(bytes) {}

  void operator()(std::string& text) { text = Next(); }

  template <std::integral Number>
  void operator()(Number& number) {
    const std::string_view text = Next();
    std::conditional_t<std::signed_integral<Number>, int64_t, uint64_t> parsed = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), parsed);
    failed_ |= error != std::errc() || end != text.end();
    number = static_cast<Number>(parsed);
  }

  template <typename Item, typename Visit>
  void List(std::vector<Item>& items, Visit&& visit) {
    std::size_t size = 0;
    (*this)(size);
    while (items.size() < size && !failed_) visit(items.emplace_back());
  }

  // Returns whether every field was well formed and none is left over.
  bool succeeded() const { return !failed_ && rest_.empty(); }

 private:
  std::string_view Next() {
    const std::size_t end = rest_.find('\0');
    failed_ |= end == std::string_view::npos;
    if (failed_) return "";
    const std::string_view field = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return field;
  }

  std::string_view rest_;
  bool failed_ = false;
};

}  // namespace faultline::runner
