// Time and size limits for gRPC messages that are still being transferred.
#pragma once

#include <grpcpp/alarm.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "absl/time/time.h"
#include "coordinator/server/completion_queue_thread.h"
#include "coordinator/server/grpc_connections.h"

namespace faultline::coordinator {

// Monitors the reads and writes of the calls on one completion queue. Only that queue's thread may
// use it.
//
// gRPC has no timeout for a read or a write, and it buffers a whole message of any size before it
// applies its size limit. So the size of a request that is still arriving is estimated from its
// socket: the bytes that a connection receives are divided among the calls that are reading from
// it.
class TransferMonitor {
 public:
  // The call that a read or write belongs to. Its methods must not call EndRead or EndWrite.
  class Transfer {
   public:
    virtual const std::string& peer() const = 0;
    virtual void OnReceived(std::size_t bytes) = 0;
    virtual void OnTimeout() = 0;

   protected:
    virtual ~Transfer() = default;
  };

  TransferMonitor(CompletionQueueThread& queue_thread, GrpcConnections& connections)
      : queue_thread_(queue_thread), connections_(connections) {}

  // A call has at most one read or write in progress.
  void StartRead(Transfer& transfer);
  // `delivered` is the size of the request, or 0 if the request did not arrive completely.
  void EndRead(Transfer& transfer, std::size_t delivered);
  void StartWrite(Transfer& transfer, std::size_t bytes);
  void EndWrite(Transfer& transfer) { transfers_.erase(&transfer); }

 private:
  struct Progress {
    bool is_read;
    absl::Time start;
    // The size of a write, or the estimated number of bytes read so far.
    std::size_t bytes;
  };

  // Sets the alarm for the next Tick, unless it is set already.
  void Arm();
  // Reports timeouts and newly received bytes to the calls.
  void Tick();

  CompletionQueueThread& queue_thread_;
  GrpcConnections& connections_;
  std::map<Transfer*, Progress> transfers_;
  // For each peer, how many of its connection's received bytes are accounted for: they arrived
  // before the current reads began, were part of a completed request, or have been attributed to a
  // read. Tick divides the rest among the reading calls.
  std::map<std::string, int64_t> accounted_;

  grpc::Alarm alarm_;
  // Has a value while the alarm is set.
  std::optional<CompletionQueueThread::KeepAlive> armed_;
  CompletionQueueThread::Tag on_alarm_ = [this](bool /*ok*/) { Tick(); };
};

}  // namespace faultline::coordinator
