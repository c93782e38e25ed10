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

// Follows the reads and writes of one switchboard's calls, on its thread.
//
// gRPC sets no deadline on either, and it buffers a whole message, of any size, before it applies
// its limit. So the size of a request that is still arriving is estimated from its socket: what
// the connection receives is divided among the calls that are reading from it.
class TransferMonitor {
 public:
  // A call may not end its transfer from within these.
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

  // A call has one transfer at a time.
  void StartRead(Transfer& transfer);
  // `delivered` is the size of the request, or 0 if it never came whole.
  void EndRead(Transfer& transfer, std::size_t delivered);
  void StartWrite(Transfer& transfer, std::size_t bytes);
  void EndWrite(Transfer& transfer) { transfers_.erase(&transfer); }

 private:
  struct Progress {
    bool is_read;
    absl::Time start;
    // To be written, or read so far.
    std::size_t bytes;
  };

  void Arm();
  void Tick();

  CompletionQueueThread& queue_thread_;
  GrpcConnections& connections_;
  std::map<Transfer*, Progress> transfers_;
  // By peer, how much of what a connection has received needs no dividing: it came before its reads
  // began, or has been delivered, or has been divided already.
  std::map<std::string, int64_t> accounted_;

  grpc::Alarm alarm_;
  // Set while the alarm is.
  std::optional<CompletionQueueThread::KeepAlive> armed_;
  CompletionQueueThread::Tag on_alarm_ = [this](bool /*ok*/) { Tick(); };
};

}  // namespace faultline::coordinator
