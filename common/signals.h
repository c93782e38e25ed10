// Handles termination signals, and sleeps in a way that a stop request interrupts.
#pragma once

#include <functional>
#include <stop_token>
#include <thread>

#include "absl/time/time.h"

namespace faultline {

// Calls `on_signal` on a dedicated thread for each SIGINT, SIGTERM and SIGHUP, and disables
// SIGPIPE. Create it before any other thread, so that all threads inherit its signal mask.
class SignalWatcher {
 public:
  explicit SignalWatcher(std::function<void(int signal)> on_signal);

 private:
  std::jthread thread_;
};

// Sleeps for `duration` and returns true. Returns false as soon as a stop is requested.
bool SleepFor(absl::Duration duration, const std::stop_token& stop);

}  // namespace faultline
