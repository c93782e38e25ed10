#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace faultline::runner {

std::string WithoutColours(std::string_view text);

// Splits a command's output into lines as it arrives, and keeps the last lines.
class OutputSplitter {
 public:
  // `on_line` receives each line without colour codes or its line end. Long lines are truncated.
  explicit OutputSplitter(std::function<void(std::string_view)> on_line)
      : on_line_(std::move(on_line)) {}

  void Add(std::string_view bytes);

  // Emits the last line if it had no line end.
  void Close();

  // Returns the last lines: at least 64 KiB of them, if the output was that long.
  const std::string& tail() const { return tail_; }

 private:
  void EndLine();

  std::function<void(std::string_view)> on_line_;
  std::string line_;
  std::string tail_;
};

// Returns the last `count` lines that are not blank.
std::string LastLines(std::string_view text, std::size_t count);

}  // namespace faultline::runner
