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

// One attempt's log on its way to the coordinator. Its start is sent as it is written. Of a flood,
// only the end follows, as that is where test tools sum up.
class LogStream {
 public:
  using Send =
      std::function<absl::Status(uint64_t offset, std::string data, const std::stop_token& stop)>;

  explicit LogStream(Send send);

  // Never waits for the network. Thread-safe.
  void Write(std::string_view output);

  // Sends the rest. While the coordinator is away it keeps trying, until a stop is requested.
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
