// The protocol on kSocket between the runner and a launcher, the wrapper that starts a test tool
// inside the sandbox. Both are always from the same build.
//
// The launcher sends a Request, with a file descriptor of the program, and receives a Reply. If the
// reply tells it to supervise the program, it then sends the program's output and wait status.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace faultline::launcher {

// Each message is a Header followed by `size` bytes.
struct Header {
  enum class Kind : uint32_t { kRequest, kReply, kOutput, kWaitStatus };

  Kind kind;
  uint32_t size;
};

inline constexpr std::size_t kMaxMessageBytes = std::size_t{8} << 20;

std::string Frame(Header::Kind kind, std::string_view body);

// Describes a program that is about to start.
struct Request {
  // The program's absolute path, with symlinks resolved.
  std::string program;
  std::string directory;
  std::vector<std::string> argv;
  // Each entry has the form NAME=VALUE.
  std::vector<std::string> env;
};

// The runner's instructions for running the program.
struct Reply {
  enum class Action {
    // Run the program with its original arguments. The other fields are unset.
    kResume,
    // Run the program with `argv` and `env`, and report its wait status.
    kSupervise,
    // Like kSupervise, but also send the program's output, and do not put a launcher around the
    // programs that it starts.
    kSuperviseTool,
  };

  Action action = Action::kResume;
  std::vector<std::string> argv;
  std::vector<std::string> env;
  // A folder for the program's own use, which the launcher creates before starting it.
  std::string folder;
  // The files to create in `folder`, as alternating relative paths and contents.
  std::vector<std::string> files;
};

std::string Encode(const Request& request);
std::string Encode(const Reply& reply);

// These return nullopt if the bytes were not written by Encode.
std::optional<Request> DecodeRequest(std::string_view bytes);
std::optional<Reply> DecodeReply(std::string_view bytes);

}  // namespace faultline::launcher
