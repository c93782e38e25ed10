#include "coordinator/server/grpc_services.h"

#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/impl/codegen/server_callback_handlers.h>
#include <grpcpp/server_context.h>
#include <grpcpp/support/method_handler.h>

#include <list>
#include <map>

#include "common/rpc/grpc_status.h"
#include "common/rpc/methods.h"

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

class PostedCall final : public grpc::ServerUnaryReactor {
 public:
  PostedCall(const Method& method, const Backend& backend, absl::StatusOr<Call> call,
             ByteBuffer& response) {
    if (!call.ok()) {
      Finish(ToGrpc(call.status()));
      return;
    }
    call->hang_up = hang_up_.get_token();
    method.post(backend, *std::move(call),
                [this, &response](const absl::Status& status, const Message* answer) {
                  Finish(status.ok() ? Serialize(*answer, response) : ToGrpc(status));
                });
  }

 private:
  void OnCancel() override { hang_up_.request_stop(); }
  void OnDone() override { delete this; }

  std::stop_source hang_up_;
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
  void Add(const Method& method, const Backend& backend, Door& door) {
    using grpc::internal::RpcMethod;
    using grpc::internal::RpcServiceMethod;
    const int index = static_cast<int>(paths_.size());
    const char* path = paths_.emplace_back(PathOf(MethodTaking(*method.request))).c_str();

    if (method.post) {
      const auto start = [&](grpc::CallbackServerContext* context, const ByteBuffer* request,
                             ByteBuffer* response) {
        return new PostedCall(method, backend, Open(method, door, *context, *request), *response);
      };
      AddMethod(new RpcServiceMethod(path, RpcMethod::NORMAL_RPC, nullptr));
      MarkMethodRawCallback(
          index, new grpc::internal::CallbackUnaryHandler<ByteBuffer, ByteBuffer>(start));
      return;
    }
    const auto serve = [&](TableService* /*self*/, grpc::ServerContext* context,
                           const ByteBuffer* request, grpc::ServerWriter<ByteBuffer>* writer) {
      return ToGrpc(ServeBlocking(method, backend, door, *context, *request, *writer));
    };
    AddMethod(new RpcServiceMethod(
        path, RpcMethod::SERVER_STREAMING,
        new grpc::internal::ServerStreamingHandler<TableService, ByteBuffer, ByteBuffer>(serve,
                                                                                         this)));
  }

 private:
  // gRPC keeps pointers into these.
  std::list<std::string> paths_;
};

}  // namespace

std::vector<std::unique_ptr<grpc::Service>> MakeGrpcServices(const Backend& backend, Door& door) {
  std::map<std::string, std::unique_ptr<TableService>> by_name;
  for (const Method& method : AllMethods()) {
    std::unique_ptr<TableService>& service =
        by_name[MethodTaking(*method.request).service()->name()];
    if (!service) service = std::make_unique<TableService>();
    service->Add(method, backend, door);
  }
  std::vector<std::unique_ptr<grpc::Service>> services;
  services.reserve(by_name.size());
  for (auto& [name, service] : by_name) services.push_back(std::move(service));
  return services;
}

}  // namespace faultline::coordinator
