// Child processes.
#pragma once

#include <sys/types.h>

#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "common/files.h"

namespace faultline {

using Environment = std::map<std::string, std::string>;

// This process's variables.
Environment CurrentEnvironment();

// Empty if the variable is not set.
std::string GetEnv(const char* name);

struct ProcessSpec {
  // A first word without a slash is looked up on this process's PATH.
  std::vector<std::string> argv;
  // The child's whole environment.
  Environment env;
  // Empty: this process's.
  fs::path directory;
  // Each of the child's descriptors, and ours that it is a copy of. No other is inherited; standard
  // streams that are left out are /dev/null.
  std::map<int, int> fds;
};

// A child in a process group of its own, with default signal handling. Destroying it kills the
// group and reaps the child. Not thread-safe.
class Process {
 public:
  // NotFound if there is no such program.
  static absl::StatusOr<Process> Start(const ProcessSpec& spec);

  Process(Process&& other) noexcept;
  Process& operator=(Process&&) = delete;
  ~Process();

  pid_t pid() const { return pid_; }

  // Polls as readable once the child has ended.
  const Fd& exit_fd() const { return exit_fd_; }

  // Signals the group, unless the child has been reaped.
  void Signal(int signal) const;

  // The exit code, or 128 plus the signal. Nothing if the child still runs after `timeout`.
  std::optional<int> Wait(absl::Duration timeout = absl::InfiniteDuration());

 private:
  Process(pid_t pid, Fd exit_fd) : pid_(pid), exit_fd_(std::move(exit_fd)) {}

  pid_t pid_;
  Fd exit_fd_;
  std::optional<int> exit_code_;
};

struct Pipe {
  static absl::StatusOr<Pipe> Create();

  Fd read_end;
  Fd write_end;
};

// A descriptor that polls as readable once a stop is requested.
class StopFd {
 public:
  explicit StopFd(const std::stop_token& stop);

  int get() const { return fd_.get(); }

 private:
  struct Wake {
    int fd;
    void operator()() const;
  };

  Fd fd_;
  std::stop_callback<Wake> callback_;
};

// The timeout argument for poll(2), rounded up.
int PollTimeout(absl::Duration duration);

struct ProcessOutput {
  int exit_code = 0;
  std::string out;
  std::string err;
};

// Runs a trusted program to its end and keeps what it prints. When the timeout passes or a stop is
// requested it is killed, and the error is DeadlineExceeded or Cancelled.
absl::StatusOr<ProcessOutput> RunAndCapture(ProcessSpec spec, absl::Duration timeout,
                                            const std::stop_token& stop = {});

}  // namespace faultline
