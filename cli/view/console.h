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
  absl::Status PrintJson(const google::protobuf::Message& message) const;

  // Unfiltered, so only for what is known to be safe.
  void Write(std::string_view bytes) const;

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
