#include "cli/view/console.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>

#include "common/messages.h"
#include "common/process.h"
#include "common/text.h"

namespace faultline::cli {
namespace {

winsize SizeOf(int fd) {
  winsize size{};
  if (ioctl(fd, TIOCGWINSZ, &size) != 0 || size.ws_col == 0) return {.ws_row = 24, .ws_col = 80};
  return size;
}

}  // namespace

bool Stream::is_terminal() const {
  return isatty(fd_) == 1 && GetEnv("TERM") != "dumb";
}

Style Stream::style() const {
  if (!is_terminal()) return {};
  return {.colour = GetEnv("NO_COLOR").empty(), .width = SizeOf(fd_).ws_col};
}

std::size_t Stream::height() const {
  return SizeOf(fd_).ws_row;
}

void Stream::Print(const Page& page) const {
  std::string text;
  for (const std::string& line : page.Render(style())) text += line + '\n';
  Write(text);
}

absl::Status Stream::PrintJson(const google::protobuf::Message& message) const {
  ASSIGN_OR_RETURN(const std::string json, ToJson(message));
  return WriteAll(json);
}

absl::Status Stream::PrintJsonLine(const google::protobuf::Message& message) const {
  ASSIGN_OR_RETURN(const std::string json, ToJson(message));
  // JSON has line breaks and indentation only between tokens, so removing them is safe.
  std::string line;
  for (const std::string_view part : Lines(json)) line += Trim(part);
  return WriteAll(line + '\n');
}

absl::Status Stream::WriteAll(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(write(fd_, bytes.data(), bytes.size()));
    if (written < 0) return errno == EPIPE ? absl::OkStatus() : SystemError("write the output");
    bytes.remove_prefix(written);
  }
  return absl::OkStatus();
}

}  // namespace faultline::cli
