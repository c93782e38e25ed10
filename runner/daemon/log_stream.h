// Streams the log of an attempt (one execution of a task) to the coordinator.
#pragma once

#include <cstdint>
#include <functional>
#include <stop_token>
#include <string>
#include <string_view>
#include <thread>

#include "absl/base/thread_annotations.h"
#include "absl/status/status.h"
#include "absl/synchronization/mutex.h"

namespace faultline::runner {

// Sends one attempt's log to the coordinator. The start of the log is sent as it is written. If the
// log exceeds the limit, the middle is dropped and the end is kept, since test tools print their
// summary last.
class LogStream {
 public:
  using Send =
      std::function<absl::Status(uint64_t offset, std::string data, const std::stop_token& stop)>;

  explicit LogStream(Send send);

  // Appends to the log without waiting for the network. Thread-safe.
  void Write(std::string_view output);

  // Sends the rest of the log. Retries while the coordinator is unavailable, until a stop is
  // requested.
  void Finish(const std::stop_token& stop);

 private:
  absl::Status SendUnsent(const std::stop_token& stop);

  Send send_;

  absl::Mutex mutex_;
  std::string head_ ABSL_GUARDED_BY(mutex_);
  std::size_t sent_ ABSL_GUARDED_BY(mutex_) = 0;
  std::string tail_ ABSL_GUARDED_BY(mutex_);
  uint64_t bytes_after_head_ ABSL_GUARDED_BY(mutex_) = 0;

  std::jthread sender_;
};

}  // namespace faultline::runner
