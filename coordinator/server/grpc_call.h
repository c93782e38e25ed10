#pragma once

#include <grpcpp/server_context.h>
#include <grpcpp/support/async_stream.h>
#include <grpcpp/support/byte_buffer.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "coordinator/api/dispatcher.h"
#include "coordinator/api/server_call.h"
#include "coordinator/server/completion_queue_thread.h"
#include "coordinator/server/grpc_connections.h"
#include "coordinator/server/transfer_monitor.h"

namespace faultline::coordinator {

// Every call is taken as a stream in both directions, which on the wire it is. That way it arrives
// with its headers, and its request is read only once its caller is admitted.
using GrpcStream = grpc::ServerAsyncReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer>;

// A method, as one switchboard serves it.
struct GrpcMethod {
  const Method& method;
  Dispatcher& dispatcher;
  GrpcConnections& connections;
  CompletionQueueThread& queue_thread;
  TransferMonitor& monitor;
  // Asks gRPC for the method's next call.
  std::function<void(grpc::ServerContext*, GrpcStream*, CompletionQueueThread::Tag*)> request;
};

// One call over gRPC. It starts every operation on the switchboard's thread, and keeps itself until
// gRPC has no more to tell it.
class GrpcCall final : public ServerCall, private TransferMonitor::Transfer {
 public:
  // Waits for the method's next call, and for another once that has come.
  static void Await(const GrpcMethod& served);

  explicit GrpcCall(const GrpcMethod& served);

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
  void OnTimeout() override { context_.TryCancel(); }

  void OnArrival(bool arrived);
  void OnRead(bool ok);
  absl::Status AcceptRequest(bool ok);
  void OnWritten(bool ok);
  void OnFinished();
  void OnDone();
  void Release();

  const GrpcMethod& served_;
  const CompletionQueueThread::Hold hold_;
  std::shared_ptr<GrpcCall> self_;
  grpc::ServerContext context_;
  GrpcStream stream_{&context_};
  std::string peer_;
  std::stop_source hang_up_;

  grpc::ByteBuffer request_;
  // Estimated, while the request arrives.
  std::size_t received_ = 0;
  // It was ended before all of its request had arrived.
  bool refused_ = false;
  grpc::ByteBuffer response_;
  grpc::Status status_;
  Sent sent_;

  CompletionQueueThread::Tag on_arrival_ = [this](bool ok) { OnArrival(ok); };
  CompletionQueueThread::Tag on_read_ = [this](bool ok) { OnRead(ok); };
  CompletionQueueThread::Tag on_written_ = [this](bool ok) { OnWritten(ok); };
  CompletionQueueThread::Tag on_finished_ = [this](bool /*ok*/) { OnFinished(); };
  CompletionQueueThread::Tag on_done_ = [this](bool /*ok*/) { OnDone(); };
  // Once a call has arrived the last two come, in either order. A read adds its own.
  int tags_left_ = 2;
};

}  // namespace faultline::coordinator
