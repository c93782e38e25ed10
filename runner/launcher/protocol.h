// What a launcher and the runner say to each other on kSocket. Both are always from the same build.
//
// The launcher sends a request, with a descriptor of the program, and gets a reply. If that is to
// supervise the program, it goes on to send the program's output and its wait status.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace faultline::launcher {

// Each message is one of these and then `size` bytes.
struct Header {
  enum class Kind : uint32_t { kRequest, kReply, kOutput, kWaitStatus };

  Kind kind;
  uint32_t size;
};

inline constexpr std::size_t kMaxMessageBytes = std::size_t{8} << 20;

std::string Frame(Header::Kind kind, std::string_view body);

// A program that is about to start.
struct Request {
  // Absolute, with no link in it.
  std::string program;
  std::string directory;
  std::vector<std::string> argv;
  // As NAME=VALUE.
  std::vector<std::string> env;
};

struct Reply {
  enum class Action {
    // Run the program as it was asked for. The fields below are unset.
    kResume,
    // Run it with `argv` and `env`, and report how it ends.
    kSupervise,
    // As kSupervise. Also send its output, and exempt its descendants.
    kSuperviseTool,
  };

  Action action = Action::kResume;
  std::vector<std::string> argv;
  std::vector<std::string> env;
  // To be created first, for the program's own use.
  std::string folder;
  // The files to put there: a relative path and its content, in turn.
  std::vector<std::string> files;
};

std::string Encode(const Request& request);
std::string Encode(const Reply& reply);

// Nothing if the bytes are not what Encode writes.
std::optional<Request> DecodeRequest(std::string_view bytes);
std::optional<Reply> DecodeReply(std::string_view bytes);

}  // namespace faultline::launcher
