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

  // Whether it is a terminal that can redraw.
  bool is_terminal() const;

  // As the terminal is now. Colour is off under NO_COLOR.
  Style style() const;
  std::size_t height() const;

  void Print(const Page& page) const;

  // Indented, or on one line. These report a failed write, as what they print may be kept.
  absl::Status PrintJson(const google::protobuf::Message& message) const;
  absl::Status PrintJsonLine(const google::protobuf::Message& message) const;

  // Unfiltered, so only for what is known to be safe. A reader that has left, as `head` does, is no
  // error.
  absl::Status WriteAll(std::string_view bytes) const;
  void Write(std::string_view bytes) const { WriteAll(bytes).IgnoreError(); }

 private:
  int fd_;
};

// The person at the other end of a command.
struct Console {
  explicit Console(std::stop_token on_ctrl_c) : interrupt(std::move(on_ctrl_c)) {}

  // Results go to `out`, and progress to `err`.
  Stream out{1};
  Stream err{2};
  std::stop_token interrupt;
};

}  // namespace faultline::cli
