#include "coordinator/server/grpc_services.h"

#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/server.h>
#include <grpcpp/server_context.h>
#include <grpcpp/support/async_unary_call.h>
#include <grpcpp/support/method_handler.h>

#include <algorithm>
#include <list>
#include <map>

#include "common/rpc/grpc_status.h"
#include "common/rpc/methods.h"
#include "coordinator/server/switchboard.h"

namespace faultline::coordinator {
namespace {

using grpc::ByteBuffer;
using Codec = grpc::SerializationTraits<Message>;

std::string_view Header(const grpc::ServerContextBase& context, const char* name) {
  const auto found = context.client_metadata().find(name);
  if (found == context.client_metadata().end()) return "";
  return {found->second.data(), found->second.size()};
}

Credentials CredentialsOf(const grpc::ServerContextBase& context) {
  constexpr std::string_view kScheme = "Bearer ";
  const std::string_view authorization = Header(context, "authorization");
  Credentials credentials = {.tenant = std::string(Header(context, kTenantHeader))};
  if (authorization.starts_with(kScheme)) credentials.token = authorization.substr(kScheme.size());
  return credentials;
}

// The request is parsed only once its caller is admitted.
absl::StatusOr<Call> Open(const Method& method, Door& door, const grpc::ServerContextBase& context,
                          ByteBuffer bytes) {
  ASSIGN_OR_RETURN(Caller caller, door.Admit(CredentialsOf(context), method.access));
  std::shared_ptr<Message> request(method.request->New());
  if (!Codec::Deserialize(&bytes, request.get()).ok()) {
    return BadInput("the request is not a valid {}", request->GetTypeName());
  }
  return Call{.caller = std::move(caller), .request = std::move(request)};
}

grpc::Status Serialize(const Message& message, ByteBuffer& bytes) {
  bool owned = false;
  return Codec::Serialize(message, &bytes, &owned);
}

using Writer = grpc::ServerAsyncResponseWriter<ByteBuffer>;

// A method that posts, as one switchboard serves it.
struct Line {
  const Method& method;
  const Backend& backend;
  Door& door;
  Switchboard& board;
  // Asks gRPC for the method's next call.
  std::function<void(grpc::ServerContext*, ByteBuffer*, Writer*, Switchboard::Tag*)> request;
};

// Waits for a call, serves it, and deletes itself. All but Answer runs on the switchboard's thread.
class PostedCall {
 public:
  static void Await(const Line& line) {
    auto* call = new PostedCall(line);
    call->context_.AsyncNotifyWhenDone(&call->on_done_);
    line.request(&call->context_, &call->request_, &call->writer_, &call->on_arrival_);
  }

 private:
  explicit PostedCall(const Line& line) : line_(line), hold_(line.board) {}

  void OnArrival(bool arrived) {
    if (!arrived) {
      // The server is stopping, and no other tag will come.
      delete this;
      return;
    }
    Await(line_);
    absl::StatusOr<Call> call = Open(line_.method, line_.door, context_, request_);
    // A runner's call may wait for long.
    request_.Clear();
    if (!call.ok()) return Answer(call.status(), nullptr);
    call->hang_up = hang_up_.get_token();
    line_.method.post(line_.backend, *std::move(call), std::bind_front(&PostedCall::Answer, this));
  }

  void Answer(const absl::Status& status, const Message* answer) {
    status_ = status.ok() ? Serialize(*answer, response_) : ToGrpc(status);
    line_.board.Post([this] { writer_.Finish(response_, status_, &on_sent_); });
  }

  void OnDone() {
    if (context_.IsCancelled()) hang_up_.request_stop();
    Release();
  }

  void Release() {
    if (--tags_left_ == 0) delete this;
  }

  const Line& line_;
  const Switchboard::Hold hold_;
  grpc::ServerContext context_;
  Writer writer_{&context_};
  ByteBuffer request_;
  ByteBuffer response_;
  grpc::Status status_;
  std::stop_source hang_up_;

  Switchboard::Tag on_arrival_ = [this](bool ok) { OnArrival(ok); };
  // Once a call has arrived both of these come, in either order.
  Switchboard::Tag on_sent_ = [this](bool /*ok*/) { Release(); };
  Switchboard::Tag on_done_ = [this](bool /*ok*/) { OnDone(); };
  int tags_left_ = 2;
};

// On the wire, a unary call is a stream of one response.
absl::Status ServeBlocking(const Method& method, const Backend& backend, Door& door,
                           const grpc::ServerContext& context, const ByteBuffer& request,
                           grpc::ServerWriter<ByteBuffer>& writer) {
  ASSIGN_OR_RETURN(Call call, Open(method, door, context, request));
  call.still_wanted = [&] {
    if (context.IsCancelled()) return absl::CancelledError();
    return door.Check(CredentialsOf(context), method.access).status();
  };
  return method.block(backend, call, [&writer](const Message& response) {
    ByteBuffer bytes;
    RETURN_IF_ERROR(FromGrpc(Serialize(response, bytes)));
    return writer.Write(bytes) ? absl::OkStatus() : absl::CancelledError();
  });
}

// Registers its methods as protoc's generated services do, but from a table.
class TableService final : public grpc::Service {
 public:
  TableService(const Backend& backend, Door& door) : backend_(backend), door_(door) {}

  void Add(const Method& method) {
    using grpc::internal::RpcMethod;
    using grpc::internal::RpcServiceMethod;
    const int index = static_cast<int>(paths_.size());
    const char* path = paths_.emplace_back(PathOf(MethodTaking(*method.request))).c_str();

    if (method.post) {
      AddMethod(new RpcServiceMethod(path, RpcMethod::NORMAL_RPC, nullptr));
      MarkMethodRaw(index);
      posting_.emplace(index, &method);
      return;
    }
    const auto serve = [&method](TableService* self, grpc::ServerContext* context,
                                 const ByteBuffer* request,
                                 grpc::ServerWriter<ByteBuffer>* writer) {
      return ToGrpc(
          ServeBlocking(method, self->backend_, self->door_, *context, *request, *writer));
    };
    AddMethod(new RpcServiceMethod(
        path, RpcMethod::SERVER_STREAMING,
        new grpc::internal::ServerStreamingHandler<TableService, ByteBuffer, ByteBuffer>(serve,
                                                                                         this)));
  }

  // Has the switchboard take calls of the methods that post. The server must have started.
  void Connect(Switchboard& board) {
    for (const auto& [index, method] : posting_) {
      const auto request = [this, index, queue = board.queue()](auto* context, auto* bytes,
                                                                auto* writer, auto* tag) {
        RequestAsyncUnary(index, context, bytes, writer, queue, queue, tag);
      };
      PostedCall::Await(lines_.emplace_back(Line{*method, backend_, door_, board, request}));
    }
  }

 private:
  const Backend& backend_;
  Door& door_;
  // gRPC keeps pointers into these.
  std::list<std::string> paths_;
  std::map<int, const Method*> posting_;
  std::list<Line> lines_;
};

class RunningServer final : public GrpcServer {
 public:
  RunningServer(grpc::ServerBuilder& builder, const Backend& backend, Door& door) {
    for (const Method& method : AllMethods()) {
      const std::string& name = MethodTaking(*method.request).service()->name();
      services_.try_emplace(name, backend, door).first->second.Add(method);
    }
    for (auto& [name, service] : services_) builder.RegisterService(&service);

    // A few keep up with the one loop.
    const unsigned boards = std::clamp(std::thread::hardware_concurrency() / 2, 1U, 4U);
    std::vector<std::unique_ptr<grpc::ServerCompletionQueue>> queues(boards);
    for (auto& queue : queues) queue = builder.AddCompletionQueue();
    server_ = builder.BuildAndStart();
    for (auto& queue : queues) boards_.emplace_back(std::move(queue));
    if (!server_) return;
    for (Switchboard& board : boards_) {
      for (auto& [name, service] : services_) service.Connect(board);
    }
  }

  ~RunningServer() override {
    if (server_) server_->Shutdown(std::chrono::system_clock::now());
    for (Switchboard& board : boards_) board.Stop();
  }

  bool started() const { return server_ != nullptr; }

 private:
  std::map<std::string, TableService> services_;
  std::list<Switchboard> boards_;
  // It points to both of those, so it goes first.
  std::unique_ptr<grpc::Server> server_;
};

}  // namespace

std::unique_ptr<GrpcServer> GrpcServer::Start(grpc::ServerBuilder& builder, const Backend& backend,
                                              Door& door) {
  auto server = std::make_unique<RunningServer>(builder, backend, door);
  if (!server->started()) return nullptr;
  return server;
}

}  // namespace faultline::coordinator
