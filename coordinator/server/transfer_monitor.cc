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
  Arm();
}

void TransferMonitor::StartWrite(Transfer& transfer, std::size_t bytes) {
  transfers_[&transfer] = {.is_read = false, .start = SteadyNow(), .bytes = bytes};
  Arm();
}

void TransferMonitor::Arm() {
  if (armed_) return;
  armed_.emplace(board_);
  alarm_.Set(board_.queue(), std::chrono::system_clock::now() + kTransferTick, &on_alarm_);
}

void TransferMonitor::Tick() {
  const absl::Time now = SteadyNow();
  std::map<std::string_view, std::vector<Transfer*>> readers;
  for (const auto& [transfer, progress] : transfers_) {
    if (now > progress.start + TransferTimeout(progress.bytes)) transfer->OnTimeout();
    if (progress.is_read) readers[transfer->peer()].push_back(transfer);
  }

  const std::map<std::string, uint64_t> before = std::exchange(received_, {});
  for (const auto& [peer, calls] : readers) {
    const std::optional<uint64_t> total = connections_.BytesReceived(peer);
    if (!total) continue;
    received_.emplace(peer, *total);
    const auto earlier = before.find(std::string(peer));
    if (earlier == before.end() || earlier->second >= *total) continue;
    const std::size_t each = (*total - earlier->second) / calls.size();
    for (Transfer* transfer : calls) {
      transfers_.at(transfer).bytes += each;
      transfer->OnReceived(each);
    }
  }

  if (transfers_.empty()) return armed_.reset();
  alarm_.Set(board_.queue(), std::chrono::system_clock::now() + kTransferTick, &on_alarm_);
}

}  // namespace faultline::coordinator
