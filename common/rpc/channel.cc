#include "common/rpc/channel.h"

#include <grpc/grpc.h>
#include <grpc/support/log.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include <mutex>

#include "absl/time/clock.h"
#include "common/limits.h"
#include "common/process.h"
#include "common/text.h"

namespace faultline {

std::shared_ptr<grpc::Channel> OpenChannel(const Endpoint& endpoint) {
  InitGrpc();
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(kMaxMessageBytes);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, endpoint.tls ? 2000 : 250);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  if (!endpoint.tls) {
    // A plain connection stays on this host.
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    return grpc::CreateCustomChannel(endpoint.target, grpc::InsecureChannelCredentials(),
                                     arguments);
  }
  const auto credentials = grpc::SslCredentials({.pem_root_certs = endpoint.ca_certificates});
  return grpc::CreateCustomChannel(endpoint.target, credentials, arguments);
}

void InitGrpc() {
  static std::once_flag once;
  std::call_once(once, [] {
    if (GetEnv("GRPC_VERBOSITY").empty()) gpr_set_log_function([](gpr_log_func_args* /*line*/) {});
    grpc_init();
  });
}

Call::Call(const Endpoint& endpoint, absl::Duration timeout, const std::stop_token& stop)
    : cancel_(stop, Cancel{&context_}) {
  context_.set_deadline(absl::ToChronoTime(absl::Now() + timeout));
  if (!endpoint.token.empty()) context_.AddMetadata("authorization", "Bearer " + endpoint.token);
}

absl::Status FromGrpc(const grpc::Status& status) {
  return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
}

grpc::Status ToGrpc(const absl::Status& status) {
  // The message travels in a header, and those are limited.
  return {static_cast<grpc::StatusCode>(status.code()), Truncate(MessageOf(status), 1500)};
}

bool IsTransient(const absl::Status& status) {
  return absl::IsUnavailable(status) || absl::IsDeadlineExceeded(status) ||
         absl::IsCancelled(status);
}

}  // namespace faultline
