#include "runner/daemon/membership.h"

#include "common/ids.h"
#include "common/limits.h"
#include "common/logging.h"
#include "common/rpc/channel.h"
#include "common/signals.h"
#include "common/text.h"

namespace faultline::runner {
namespace {

absl::Status CallPatiently(const Endpoint& endpoint, const google::protobuf::Message& request,
                           google::protobuf::Message& response, const std::stop_token& stop) {
  const Channel channel(endpoint);
  std::string last_complaint;
  while (!stop.stop_requested()) {
    absl::Status status = channel.Call(request, response, {.stop = stop});
    if (!IsTransient(status)) return status;
    if (std::exchange(last_complaint, MessageOf(status)) != MessageOf(status)) {
      Log(LogLevel::kWarning, "cannot reach {}: {}; trying again", endpoint.name, last_complaint);
    }
    channel.WaitForConnection(absl::Milliseconds(500));
    SleepFor(absl::Milliseconds(100), stop);
  }
  return absl::CancelledError("stopped before joining");
}

// A kept credential is shown only to the server that gave it.
fs::path KeptFor(const Endpoint& endpoint, const fs::path& credential_file) {
  return fmt::format("{}-{}", credential_file.string(), Sha256(endpoint.target).substr(0, 12));
}

// An exchange that takes no work and is answered at once.
absl::Status TryCredential(const Endpoint& endpoint, const std::stop_token& stop) {
  v1::ExchangeRequest request;
  request.set_session_id(RandomHex(8));
  request.set_sequence(1);
  request.set_draining(true);
  v1::ExchangeResponse response;
  return CallPatiently(endpoint, request, response, stop);
}

// The id outlasts the process, so that a join which a crash cut short does not waste its token.
absl::StatusOr<std::string> JoinRequestId(const fs::path& file) {
  constexpr std::size_t kIdBytes = 32;
  const absl::StatusOr<std::string> kept = ReadFile(file, kMebibyte);
  if (kept.ok() && IsHex(*kept, 2 * kIdBytes)) return *kept;
  std::string id = RandomHex(kIdBytes);
  RETURN_IF_ERROR(WriteFileDurably(file, id, 0600));
  return id;
}

}  // namespace

absl::StatusOr<v1::JoinResponse> JoinFleet(Endpoint endpoint, const JoinOptions& options,
                                           const std::stop_token& stop) {
  const fs::path kept_file = KeptFor(endpoint, options.credential_file);
  v1::JoinResponse membership;
  const absl::StatusOr<std::string> kept = ReadFile(kept_file, kMebibyte);
  if (kept.ok() && membership.ParseFromString(*kept) && !membership.credential().empty()) {
    endpoint.token = membership.credential();
    absl::Status status = TryCredential(endpoint, stop);
    if (status.ok()) return membership;
    if (absl::IsPermissionDenied(status)) {
      return Error(status.code(), "{}. To join anew, remove {}", MessageOf(status),
                   kept_file.string());
    }
    // Unknown, as after a restore from a backup that is older than this runner.
    if (!absl::IsUnauthenticated(status)) return status;
  }

  ASSIGN_OR_RETURN(endpoint.token, ReadToken(options.token_file));
  RETURN_IF_ERROR(MakeFolders(kept_file.parent_path()));
  v1::JoinRequest request;
  request.set_name(EscapeBytes(options.name));
  const fs::path request_file = kept_file.string() + ".request";
  ASSIGN_OR_RETURN(*request.mutable_request_id(), JoinRequestId(request_file));
  RETURN_IF_ERROR(WithContext(CallPatiently(endpoint, request, membership, stop), "cannot join"));
  RETURN_IF_ERROR(WriteFileDurably(kept_file, membership.SerializeAsString(), 0600));
  RETURN_IF_ERROR(RemoveTree(request_file));
  return membership;
}

}  // namespace faultline::runner
