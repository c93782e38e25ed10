// Starts child processes, and reads the environment.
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

// Returns this process's environment variables.
Environment CurrentEnvironment();

// Returns an empty string if the variable is not set.
std::string GetEnv(const char* name);

// Describes a child process to start.
struct ProcessSpec {
  // If argv[0] has no slash, it is looked up on this process's PATH.
  std::vector<std::string> argv;
  // The child's whole environment.
  Environment env;
  // The child's working directory. If empty, the child inherits ours.
  fs::path directory;
  // Maps each descriptor of the child to the descriptor of ours that it duplicates. No other
  // descriptor is inherited. Standard streams that are not listed are /dev/null.
  std::map<int, int> fds;
};

// A child process in its own process group, with default signal handling. The destructor kills the
// group and reaps the child. Not thread-safe.
class Process {
 public:
  // Returns NotFound if the program does not exist.
  static absl::StatusOr<Process> Start(const ProcessSpec& spec);

  Process(Process&& other) noexcept;
  Process& operator=(Process&&) = delete;
  ~Process();

  pid_t pid() const { return pid_; }

  // Returns a descriptor that becomes readable when the child exits.
  const Fd& exit_fd() const { return exit_fd_; }

  // Signals the process group. Does nothing if the child has been reaped.
  void Signal(int signal) const;

  // Returns the exit code, or 128 plus the signal number. Returns nullopt if the child is still
  // running after `timeout`.
  std::optional<int> Wait(absl::Duration timeout = absl::InfiniteDuration());

 private:
  Process(pid_t pid, Fd exit_fd) : pid_(pid), exit_fd_(std::move(exit_fd)) {}

  pid_t pid_;
  Fd exit_fd_;
  std::optional<int> exit_code_;
};

// Both ends of a pipe(2).
struct Pipe {
  static absl::StatusOr<Pipe> Create();

  Fd read_end;
  Fd write_end;
};

// A descriptor that becomes readable when a stop is requested, for use with poll(2).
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

// Converts `duration` to poll(2)'s milliseconds, rounding up.
int PollTimeout(absl::Duration duration);

// The exit code, standard output and standard error of a finished process.
struct ProcessOutput {
  int exit_code = 0;
  std::string out;
  std::string err;
};

// Runs a trusted program and returns its output. Kills it and returns DeadlineExceeded after
// `timeout`, or Cancelled if a stop is requested.
absl::StatusOr<ProcessOutput> RunAndCapture(ProcessSpec spec, absl::Duration timeout,
                                            const std::stop_token& stop = {});

}  // namespace faultline
