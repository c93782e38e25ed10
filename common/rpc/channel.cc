#include "common/rpc/channel.h"

#include <grpc/grpc.h>
#include <grpc/support/log.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/security/credentials.h>

#include <mutex>

#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"
#include "common/limits.h"
#include "common/overload.h"
#include "common/process.h"
#include "common/rpc/grpc_status.h"
#include "common/rpc/methods.h"

namespace faultline {
namespace {

using google::protobuf::Message;
using Stub = grpc::TemplatedGenericStub<Message, Message>;

std::shared_ptr<grpc::Channel> Connect(const Endpoint& endpoint) {
  InitGrpc();
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(kMaxMessageBytes);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, endpoint.tls ? 2000 : 250);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, endpoint.proxy.empty() ? 0 : 1);
  if (!endpoint.tls) {
    return grpc::CreateCustomChannel(endpoint.target, grpc::InsecureChannelCredentials(),
                                     arguments);
  }
  // Without keepalives, a connection that a firewall has dropped would be used for many minutes.
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 15'000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 10'000);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  if (!endpoint.proxy.empty()) arguments.SetString(GRPC_ARG_HTTP_PROXY, endpoint.proxy);
  const auto credentials = grpc::SslCredentials({.pem_root_certs = endpoint.ca_certificates,
                                                 .pem_private_key = endpoint.identity.key,
                                                 .pem_cert_chain = endpoint.identity.certificates});
  return grpc::CreateCustomChannel(endpoint.target, credentials, arguments);
}

// Converts a call's status. Rewords gRPC's connection errors to say what the user should check;
// gRPC gives their cause only as text. That text affects only the message and never the status
// code, so a change in gRPC's wording is harmless.
absl::Status ToStatus(const grpc::Status& status, const grpc::ClientContext& context,
                      const Endpoint& endpoint) {
  if (context.GetServerTrailingMetadata().contains(kOverloadedTrailer)) {
    return MarkOverloaded(FromGrpc(status));
  }
  const std::string& text = status.error_message();
  if (!text.starts_with("failed to connect to all addresses")) return FromGrpc(status);

  const std::size_t colon = text.rfind(": ");
  std::string cause = colon == std::string::npos ? text : text.substr(colon + 2);
  if (Contains(text, "certificate verify failed")) {
    cause = "its certificate has expired, or its authority is not trusted and needs --ca-file";
  } else if (Contains(text, "wrong version number")) {
    cause = "it does not speak TLS";
  } else if (Contains(text, "http1.x")) {
    cause = "that port speaks HTTP, and not gRPC";
  } else if (Contains(text, "Socket closed") || Contains(text, "Connection reset") ||
             Contains(text, "Broken pipe") || Contains(text, "alert")) {
    cause = endpoint.tls ? "it hung up, as it does if it wants a --client-cert that it trusts"
                         : "it hung up, as it does if it wants grpcs://";
  }
  return absl::UnavailableError(endpoint.proxy.empty() ? cause : cause + " (through the proxy)");
}

// The context and completion queue of one call. Only one operation is pending at a time.
class CallState {
 public:
  CallState(const Endpoint& endpoint, const CallOptions& options)
      : cancel_(options.stop, [this] { context.TryCancel(); }) {
    context.set_deadline(absl::ToChronoTime(absl::Now() + options.timeout));
    context.set_wait_for_ready(options.wait_for_connection);
    if (!endpoint.token.empty()) context.AddMetadata("authorization", "Bearer " + endpoint.token);
    if (!endpoint.tenant.empty()) context.AddMetadata(kTenantHeader, endpoint.tenant);
  }

  ~CallState() {
    queue.Shutdown();
    Await();
  }

  // Waits for the pending operation, and returns true if it succeeded.
  bool Await() {
    void* tag = nullptr;
    bool ok = false;
    return queue.Next(&tag, &ok) && ok;
  }

  grpc::CompletionQueue queue;
  grpc::ClientContext context;

 private:
  std::stop_callback<std::function<void()>> cancel_;
};

}  // namespace

Channel::Channel(Endpoint endpoint)
    : endpoint_(std::move(endpoint)), channel_(Connect(endpoint_)) {}

absl::Status Channel::Call(const Message& request, Message& response,
                           const CallOptions& options) const {
  CallState call_state(endpoint_, options);
  const std::string path = PathOf(MethodForRequest(request));
  const auto call =
      Stub(channel_).PrepareUnaryCall(&call_state.context, path, request, &call_state.queue);
  grpc::Status status;
  call->StartCall();
  call->Finish(&response, &status, &call_state);
  call_state.Await();
  return ToStatus(status, call_state.context, endpoint_);
}

absl::Status Channel::Stream(const Message& request, Message& response,
                             const std::function<absl::Status()>& on_response,
                             const CallOptions& options) const {
  CallState call_state(endpoint_, options);
  const std::string path = PathOf(MethodForRequest(request));
  const auto call = Stub(channel_).PrepareCall(&call_state.context, path, &call_state.queue);
  call->StartCall(&call_state);
  bool open = call_state.Await();
  if (open) {
    call->WriteLast(request, {}, &call_state);
    call_state.Await();
  }
  absl::Status handled;
  while (open && handled.ok()) {
    call->Read(&response, &call_state);
    open = call_state.Await();
    if (open) handled = on_response();
  }
  if (!handled.ok()) call_state.context.TryCancel();

  grpc::Status status;
  call->Finish(&status, &call_state);
  call_state.Await();
  return handled.ok() ? ToStatus(status, call_state.context, endpoint_) : handled;
}

void Channel::WaitForConnection(absl::Duration timeout) const {
  channel_->WaitForConnected(absl::ToChronoTime(absl::Now() + timeout));
}

void InitGrpc() {
  static std::once_flag once;
  std::call_once(once, [] {
    if (GetEnv("GRPC_VERBOSITY").empty()) gpr_set_log_function([](gpr_log_func_args* /*line*/) {});
    // Debian's Abseil enables deadlock detection, which makes all of gRPC's locks contend on one
    // graph.
    absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
    grpc_init();
  });
}

bool IsTransient(const absl::Status& status) {
  return absl::IsUnavailable(status) || absl::IsDeadlineExceeded(status) ||
         absl::IsCancelled(status) || IsOverloaded(status);
}

}  // namespace faultline
