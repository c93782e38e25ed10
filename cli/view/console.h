// The terminal or pipes that a command writes to.
#pragma once

#include <google/protobuf/message.h>

#include <cstddef>
#include <stop_token>
#include <string_view>

#include "absl/status/status.h"
#include "cli/view/page.h"

namespace faultline::cli {

// Standard output or standard error.
class Stream {
 public:
  explicit Stream(int fd) : fd_(fd) {}

  // Returns true for a terminal that supports redrawing.
  bool is_terminal() const;

  // Returns the terminal's current width, and colour unless NO_COLOR is set.
  Style style() const;
  std::size_t height() const;

  void Print(const Page& page) const;

  // PrintJson indents, and PrintJsonLine prints one line. Both return write errors, because their
  // output is often saved.
  absl::Status PrintJson(const google::protobuf::Message& message) const;
  absl::Status PrintJsonLine(const google::protobuf::Message& message) const;

  // Writes bytes without escaping them, so they must be safe for a terminal. A closed pipe, as
  // after `head`, is not an error.
  absl::Status WriteAll(std::string_view bytes) const;
  void Write(std::string_view bytes) const { WriteAll(bytes).IgnoreError(); }

 private:
  int fd_;
};

// A command's output streams and its interrupt signal.
struct Console {
  explicit Console(std::stop_token on_ctrl_c) : interrupt(std::move(on_ctrl_c)) {}

  // Results go to `out`, and progress to `err`.
  Stream out{1};
  Stream err{2};
  std::stop_token interrupt;
};

}  // namespace faultline::cli
