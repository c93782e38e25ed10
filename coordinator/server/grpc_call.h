// Serving one call over gRPC.
#pragma once

#include <grpcpp/generic/async_generic_service.h>
#include <grpcpp/support/byte_buffer.h>

#include <cstddef>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "coordinator/api/dispatcher.h"
#include "coordinator/api/server_call.h"
#include "coordinator/server/completion_queue_thread.h"
#include "coordinator/server/grpc_connections.h"
#include "coordinator/server/transfer_monitor.h"

namespace faultline::coordinator {

// gRPC's state for one call. The generic API presents every call as a bidirectional stream, which
// on the wire it is. A call therefore arrives with only its headers, and its request is not read
// until its caller has been admitted.
struct GrpcStream {
  explicit GrpcStream(CompletionQueueThread& queue_thread) : keep_alive(queue_thread) {}

  const CompletionQueueThread::KeepAlive keep_alive;
  grpc::GenericServerContext context;
  grpc::GenericServerAsyncReaderWriter messages{&context};
  // A tag is a callback that runs when gRPC's completion queue delivers it. These two are both
  // delivered for every call that arrives, in either order: the first when the call is over or
  // cancelled, and the second when its status has been sent.
  CompletionQueueThread::Tag on_done;
  CompletionQueueThread::Tag on_finished;
};

// The objects that the calls on one completion queue use.
struct GrpcCallEnvironment {
  Dispatcher& dispatcher;
  GrpcConnections& connections;
  CompletionQueueThread& queue_thread;
  TransferMonitor& monitor;
};

// One call over gRPC. It starts every gRPC operation on its queue's thread, and owns itself until
// gRPC has delivered its last tag.
class GrpcCall final : public ServerCall, private TransferMonitor::Transfer {
 public:
  // Admits a call that has just arrived, reads its request, and passes it to the dispatcher. Must
  // be called on the queue's thread. Does not block.
  static void Start(const Method& method, std::unique_ptr<GrpcStream> stream,
                    const GrpcCallEnvironment& environment);

  // Do not construct a call directly. Use Start.
  GrpcCall(const Method& method, std::unique_ptr<GrpcStream> stream,
           const GrpcCallEnvironment& environment);

  std::stop_token hang_up() const override { return hang_up_.get_token(); }
  std::size_t request_bytes() const override { return request_.Length(); }
  bool encodes_slowly() const override { return false; }

 private:
  absl::StatusOr<std::string> TakeRequest() override;
  absl::StatusOr<std::string> Encode(const Message& response) const override;
  void Write(std::string response, Sent sent) override;
  void Finish(const absl::Status& status, std::optional<std::string> response) override;

  const std::string& peer() const override { return peer_; }
  void OnReceived(std::size_t bytes) override;
  void OnTimeout() override { stream_->context.TryCancel(); }

  void AdmitAndRead();
  void OnRead(bool ok);
  absl::Status AcceptRequest(bool ok);
  void OnWritten(bool ok);
  void OnFinished();
  void OnDone();
  // Destroys the call after its last tag, unless a handler still has a reference to it.
  void CountDeliveredTag();

  const GrpcCallEnvironment& environment_;
  const std::unique_ptr<GrpcStream> stream_;
  std::shared_ptr<GrpcCall> self_;
  std::string peer_;
  std::stop_source hang_up_;

  grpc::ByteBuffer request_;
  // The estimated number of bytes of the request that have arrived so far.
  std::size_t received_ = 0;
  // True if the call was ended before its whole request had arrived.
  bool refused_ = false;
  grpc::ByteBuffer response_;
  grpc::Status status_;
  Sent sent_;

  CompletionQueueThread::Tag on_read_ = [this](bool ok) { OnRead(ok); };
  CompletionQueueThread::Tag on_written_ = [this](bool ok) { OnWritten(ok); };
  // The number of tags still to be delivered: the two of GrpcStream, and `on_read_` while the
  // request is being read.
  int tags_left_ = 2;
};

}  // namespace faultline::coordinator
