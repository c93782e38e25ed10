#include "coordinator/server/grpc_server.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <algorithm>
#include <list>
#include <map>

#include "common/limits.h"
#include "common/rpc/endpoint.h"
#include "common/rpc/methods.h"
#include "common/rpc/tcp_listener.h"
#include "coordinator/server/grpc_call.h"

namespace faultline::coordinator {
namespace {

constexpr int kMaxGrpcConnections = 24'000;
constexpr int kMaxStreamsPerConnection = 1024;
constexpr int kMaxMetadataBytes = 8 << 10;
// What a client may send on a call before the server reads from it.
constexpr int kMaxUnreadBytes = 64 << 10;
constexpr int kMaxIdleMilliseconds = 5 * 60 * 1000;

// gRPC serves health and reflection by itself, with no token. Only its own quota bounds their
// threads and memory, and past the memory it cancels calls of any tenant.
constexpr int kMaxGrpcThreads = 32;
constexpr std::size_t kGrpcBaseMemory = 640 * kMebibyte;
constexpr std::size_t kGrpcMemoryPerConnection = 64 << 10;

void ApplyLimits(grpc::ServerBuilder& builder) {
  builder.SetMaxReceiveMessageSize(kMaxMessageBytes);
  // gRPC would inflate a request without any limit.
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);
  builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS, kMaxStreamsPerConnection);
  builder.AddChannelArgument(GRPC_ARG_MAX_METADATA_SIZE, kMaxMetadataBytes);
  // Probing would widen the window of calls that have not been admitted.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, kMaxUnreadBytes);
  builder.AddChannelArgument(GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS,
                             static_cast<int>(absl::ToInt64Milliseconds(kHandshakeTimeout)));
  builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_IDLE_MS, kMaxIdleMilliseconds);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 5000);
}

// To gRPC, either wildcard means both families, as far as the host has them.
absl::StatusOr<std::unique_ptr<TcpListener>> BindAsGrpcWould(const std::string& address) {
  ASSIGN_OR_RETURN(const HostAndPort parts, ParseHostAndPort(address));
  if (parts.host == "0.0.0.0" || parts.host == "::") {
    for (const char* wildcard : {"[::]", "0.0.0.0"}) {
      auto listener = TcpListener::Bind(fmt::format("{}:{}", wildcard, parts.port));
      if (listener.ok()) return listener;
    }
  }
  return TcpListener::Bind(address);
}

// Registers its methods as protoc's generated services do, but from a table.
class TableService final : public grpc::Service {
 public:
  void Add(const Method& method) {
    using grpc::internal::RpcMethod;
    using grpc::internal::RpcServiceMethod;
    const char* path = paths_.emplace_back(PathOf(MethodForRequest(*method.request))).c_str();
    AddMethod(new RpcServiceMethod(path, RpcMethod::BIDI_STREAMING, nullptr));
    MarkMethodRaw(static_cast<int>(table_.size()));
    table_.push_back(&method);
  }

  // Has the switchboard take calls. The server must have started.
  void Connect(Dispatcher& dispatcher, GrpcConnections& connections,
               CompletionQueueThread& queue_thread, TransferMonitor& monitor) {
    for (int index = 0; index < std::ssize(table_); ++index) {
      const auto request = [this, index, queue = queue_thread.queue()](auto* context, auto* stream,
                                                                       auto* tag) {
        RequestAsyncBidiStreaming(index, context, stream, queue, queue, tag);
      };
      GrpcCall::Await(served_.emplace_back(
          GrpcMethod{*table_[index], dispatcher, connections, queue_thread, monitor, request}));
    }
  }

 private:
  // gRPC keeps pointers into these.
  std::list<std::string> paths_;
  std::vector<const Method*> table_;
  std::list<GrpcMethod> served_;
};

class RunningServer final : public GrpcServer {
 public:
  RunningServer() {
    ApplyLimits(builder_);
    builder_.SetResourceQuota(quota_.SetMaxThreads(kMaxGrpcThreads).Resize(kGrpcBaseMemory));
  }

  ~RunningServer() override {
    listener_.reset();
    if (server_) server_->Shutdown(std::chrono::system_clock::now());
    for (CompletionQueueThread& queue_thread : queue_threads_) queue_thread.Stop();
  }

  // We accept the connections, since gRPC stops for good once it runs out of descriptors.
  absl::Status ListenOnTcp(const std::string& address,
                           std::shared_ptr<grpc::ServerCredentials> credentials,
                           Dispatcher& dispatcher) {
    ASSIGN_OR_RETURN(listener_, BindAsGrpcWould(address));
    credentials_ = std::move(credentials);
    acceptor_ = builder_.experimental().AddExternalConnectionAcceptor(
        grpc::ServerBuilder::experimental_type::ExternalConnectionType::FROM_FD, credentials_);
    if (!Serve(dispatcher)) return Fault("cannot serve gRPC on {}", address);
    listener_->Start(max_open_files_, std::bind_front(&RunningServer::Accept, this));
    return absl::OkStatus();
  }

  absl::Status ListenOnSocket(const fs::path& socket, Dispatcher& dispatcher) {
    const std::string address = "unix:" + socket.string();
    builder_.AddListeningPort(address, grpc::InsecureServerCredentials());
    if (Serve(dispatcher)) return absl::OkStatus();
    return BadInput("cannot listen on {}: it is in use or not this host's", address);
  }

  int port() const override { return listener_ ? listener_->port() : 0; }

 private:
  bool Serve(Dispatcher& dispatcher) {
    for (const Method& method : AllMethods()) {
      services_[MethodForRequest(*method.request).service()->name()].Add(method);
    }
    for (auto& [name, service] : services_) builder_.RegisterService(&service);

    // A few keep up with the one loop.
    const unsigned boards = std::clamp(std::thread::hardware_concurrency() / 2, 1U, 4U);
    std::vector<std::unique_ptr<grpc::ServerCompletionQueue>> queues(boards);
    for (auto& queue : queues) queue = builder_.AddCompletionQueue();
    server_ = builder_.BuildAndStart();
    for (auto& queue : queues) queue_threads_.emplace_back(std::move(queue));
    if (!server_) return false;
    for (CompletionQueueThread& queue_thread : queue_threads_) {
      TransferMonitor& monitor = monitors_.emplace_back(queue_thread, connections_);
      for (auto& [name, service] : services_) {
        service.Connect(dispatcher, connections_, queue_thread, monitor);
      }
    }
    return true;
  }

  void Accept(int socket) {
    if (socket > highest_socket_) {
      highest_socket_ = socket;
      quota_.Resize(kGrpcBaseMemory + kGrpcMemoryPerConnection * socket);
    }
    connections_.Add(socket);
    grpc::experimental::ExternalConnectionAcceptor::NewConnectionParameters connection;
    connection.fd = socket;
    acceptor_->HandleNewConnection(&connection);
  }

  const int max_open_files_ = std::min(kMaxGrpcConnections, OpenFileLimit() / 4 * 3);
  grpc::ServerBuilder builder_;
  grpc::ResourceQuota quota_;
  // Stands in for the number of connections.
  int highest_socket_ = 0;
  std::shared_ptr<grpc::ServerCredentials> credentials_;
  GrpcConnections connections_{max_open_files_};
  std::map<std::string, TableService> services_;
  std::list<CompletionQueueThread> queue_threads_;
  std::list<TransferMonitor> monitors_;
  // It points to the services and the switchboards, so it goes before them.
  std::unique_ptr<grpc::Server> server_;
  std::unique_ptr<grpc::experimental::ExternalConnectionAcceptor> acceptor_;
  std::unique_ptr<TcpListener> listener_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<GrpcServer>> GrpcServer::Start(
    const std::string& address, std::shared_ptr<grpc::ServerCredentials> credentials,
    Dispatcher& dispatcher) {
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  auto server = std::make_unique<RunningServer>();
  RETURN_IF_ERROR(server->ListenOnTcp(address, std::move(credentials), dispatcher));
  return server;
}

absl::StatusOr<std::unique_ptr<GrpcServer>> GrpcServer::StartPrivate(const fs::path& socket,
                                                                     Dispatcher& dispatcher) {
  auto server = std::make_unique<RunningServer>();
  RETURN_IF_ERROR(server->ListenOnSocket(socket, dispatcher));
  return server;
}

}  // namespace faultline::coordinator
