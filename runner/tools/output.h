#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace faultline::runner {

std::string WithoutColours(std::string_view text);

// Cuts a command's output into lines as it arrives, and keeps the last of them.
class OutputSplitter {
 public:
  // Lines come without colour codes or line ends, and a very long one is cut short.
  explicit OutputSplitter(std::function<void(std::string_view)> on_line)
      : on_line_(std::move(on_line)) {}

  void Add(std::string_view bytes);

  // Passes on a last line that has no line end.
  void Close();

  // The last lines: at least 64 KiB of them, where there were that many.
  const std::string& tail() const { return tail_; }

 private:
  void EndLine();

  std::function<void(std::string_view)> on_line_;
  std::string line_;
  std::string tail_;
};

// The last `count` lines that are not blank.
std::string LastLines(std::string_view text, std::size_t count);

}  // namespace faultline::runner
