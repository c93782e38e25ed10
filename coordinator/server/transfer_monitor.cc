#include "coordinator/server/transfer_monitor.h"

#include <chrono>
#include <utility>
#include <vector>

#include "common/clock.h"
#include "common/rpc/tcp_listener.h"

namespace faultline::coordinator {
namespace {

constexpr std::chrono::milliseconds kTransferTick(20);

}  // namespace

void TransferMonitor::StartRead(Transfer& transfer) {
  transfers_[&transfer] = {.is_read = true, .start = SteadyNow(), .bytes = 0};
  if (!accounted_.contains(transfer.peer())) {
    const std::optional<int64_t> total = connections_.BytesReceived(transfer.peer());
    if (total) accounted_.emplace(transfer.peer(), *total);
  }
  Arm();
}

// Bytes that were wrongly attributed to this call are divided among the connection's other calls at
// the next tick.
void TransferMonitor::EndRead(Transfer& transfer, std::size_t delivered) {
  const std::size_t estimated = transfers_.extract(&transfer).mapped().bytes;
  if (const auto found = accounted_.find(transfer.peer()); found != accounted_.end()) {
    found->second += static_cast<int64_t>(delivered) - static_cast<int64_t>(estimated);
  }
}

void TransferMonitor::StartWrite(Transfer& transfer, std::size_t bytes) {
  transfers_[&transfer] = {.is_read = false, .start = SteadyNow(), .bytes = bytes};
  Arm();
}

void TransferMonitor::Arm() {
  if (armed_) return;
  armed_.emplace(queue_thread_);
  alarm_.Set(queue_thread_.queue(), std::chrono::system_clock::now() + kTransferTick, &on_alarm_);
}

void TransferMonitor::Tick() {
  const absl::Time now = SteadyNow();
  std::map<std::string_view, std::vector<Transfer*>> readers;
  for (const auto& [transfer, progress] : transfers_) {
    if (now > progress.start + TransferTimeout(progress.bytes)) transfer->OnTimeout();
    if (progress.is_read) readers[transfer->peer()].push_back(transfer);
  }

  const std::map<std::string, int64_t> before = std::exchange(accounted_, {});
  for (const auto& [peer, calls] : readers) {
    const std::optional<int64_t> total = connections_.BytesReceived(peer);
    const auto earlier = before.find(std::string(peer));
    if (!total || earlier == before.end()) continue;
    accounted_.emplace(peer, *total);
    if (earlier->second >= *total) continue;
    const std::size_t each = static_cast<std::size_t>(*total - earlier->second) / calls.size();
    for (Transfer* transfer : calls) {
      transfers_.at(transfer).bytes += each;
      transfer->OnReceived(each);
    }
  }

  if (transfers_.empty()) return armed_.reset();
  alarm_.Set(queue_thread_.queue(), std::chrono::system_clock::now() + kTransferTick, &on_alarm_);
}

}  // namespace faultline::coordinator
