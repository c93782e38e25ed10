#include "runner/daemon/log_stream.h"

#include <algorithm>

#include "common/limits.h"
#include "common/signals.h"
#include "common/status.h"

namespace faultline::runner {
namespace {

constexpr std::size_t kHeadBytes = kMaxLogBytes / 2;
constexpr std::size_t kTailBytes = kMaxLogBytes / 4;
constexpr absl::Duration kSendInterval = absl::Milliseconds(500);

void KeepLast(std::string& text, std::size_t size) {
  text.erase(0, text.size() - std::min(text.size(), size));
}

}  // namespace

LogStream::LogStream(Send send) : send_(std::move(send)) {
  sender_ = std::jthread([this](const std::stop_token& stop) {
    while (SleepFor(kSendInterval, stop)) SendUnsent(stop).IgnoreError();
  });
}

void LogStream::Write(std::string_view output) {
  const absl::MutexLock lock(&mutex_);
  const std::size_t fits = std::min(output.size(), kHeadBytes - std::min(kHeadBytes, head_.size()));
  head_ += output.substr(0, fits);
  tail_ += output.substr(fits);
  bytes_after_head_ += output.size() - fits;
  if (tail_.size() > 2 * kTailBytes) KeepLast(tail_, kTailBytes);
}

void LogStream::Finish(const std::stop_token& stop) {
  sender_.request_stop();
  sender_.join();
  {
    const absl::MutexLock lock(&mutex_);
    KeepLast(tail_, kTailBytes);
    if (bytes_after_head_ > tail_.size()) {
      head_ += fmt::format("\n[faultline: {} bytes left out]\n", bytes_after_head_ - tail_.size());
    }
    head_ += tail_;
  }
  while (absl::IsUnavailable(SendUnsent(stop)) && SleepFor(kSendInterval, stop)) {
  }
}

absl::Status LogStream::SendUnsent(const std::stop_token& stop) {
  std::size_t offset = 0;
  std::string unsent;
  {
    const absl::MutexLock lock(&mutex_);
    offset = sent_;
    unsent = head_.substr(sent_);
  }
  if (unsent.empty()) return absl::OkStatus();

  const std::size_t end = offset + unsent.size();
  RETURN_IF_ERROR(send_(offset, std::move(unsent), stop));
  const absl::MutexLock lock(&mutex_);
  sent_ = end;
  return absl::OkStatus();
}

}  // namespace faultline::runner
