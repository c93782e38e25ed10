#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace faultline::runner {

// For HTTP basic authentication. Empty if there is none.
struct Login {
  std::string user;
  std::string password;
};

// What one attempt at a task may ask of the runner around it. Use it from one thread at a time.
//
// The status of failed work decides what becomes of the task: InvalidArgument blames the job's
// input and is final, and any other code is a fault of ours, after which the task is tried again.
// One that Declined has marked sends the task to another runner.
struct TaskContext {
  // A safe name for a folder. Every cache path carries it.
  std::string tenant;

  // Requested when the lease is over. Work then ends promptly, and what it returns is ignored.
  std::stop_token stop;

  // Returns the upload with this digest, verified.
  std::function<absl::StatusOr<std::string>(const std::string& digest)> download;

  // Has the content sent with the task's result, and returns its digest.
  std::function<std::string(std::string content)> upload;

  // Returns the tenant's short-lived login for the task's repository. May be unset.
  std::function<absl::StatusOr<Login>()> clone_login;

  // Adds to the attempt's log. Takes any amount without waiting for the network.
  std::function<void(std::string_view output)> log;

  // Books time that was spent in a sandbox, whatever came of it.
  std::function<void(absl::Duration)> meter;

  // Sends the task to another runner if one is connected, which might get further with it. The
  // work's result stands otherwise. May be unset.
  std::function<void(std::string reason)> decline_if_possible;

  // No tree may come from an earlier process. Borrowed build output would be newer than its files,
  // and so pass for built from them.
  bool needs_fresh_tree = false;
};

}  // namespace faultline::runner
