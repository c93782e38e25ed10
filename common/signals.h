// Ending on request, and waiting in a way that such a request interrupts.
#pragma once

#include <functional>
#include <stop_token>
#include <thread>

#include "absl/time/time.h"

namespace faultline {

// Calls `on_signal` on a thread of its own for each SIGINT, SIGTERM and SIGHUP, and turns SIGPIPE
// off. Create it before any other thread, so that all of them inherit its signal mask.
class SignalWatcher {
 public:
  explicit SignalWatcher(std::function<void(int signal)> on_signal);

 private:
  std::jthread thread_;
};

// Returns early, and false, if a stop is requested.
bool SleepFor(absl::Duration duration, const std::stop_token& stop);

}  // namespace faultline
