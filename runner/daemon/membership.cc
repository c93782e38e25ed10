#include "runner/daemon/membership.h"

#include <vector>

#include "common/ids.h"
#include "common/limits.h"
#include "common/logging.h"
#include "common/rpc/channel.h"
#include "common/signals.h"
#include "common/text.h"

namespace faultline::runner {
namespace {

absl::Status CallWithRetries(const Endpoint& endpoint, const google::protobuf::Message& request,
                             google::protobuf::Message& response, const std::stop_token& stop) {
  const Channel channel(endpoint);
  std::string last_error;
  while (!stop.stop_requested()) {
    absl::Status status = channel.Call(request, response, {.stop = stop});
    if (!IsTransient(status)) return status;
    if (std::exchange(last_error, MessageOf(status)) != MessageOf(status)) {
      Log(LogLevel::kWarning, "cannot reach {}: {}; trying again", endpoint.name, last_error);
    }
    channel.WaitForConnection(absl::Milliseconds(500));
    SleepFor(absl::Milliseconds(100), stop);
  }
  return absl::CancelledError("stopped before joining");
}

constexpr std::size_t kDigestLength = 12;

// Returns the common start of the names of this server's credential files. The name holds a digest
// of the server's address, so that a credential is sent only to the server that issued it.
fs::path CredentialPrefixFor(const Endpoint& endpoint, const fs::path& credential_file) {
  return fmt::format("{}-{}", credential_file.string(),
                     Sha256(endpoint.target).substr(0, kDigestLength));
}

// Returns the credential file for a join token. The name holds the token's digest, so a new token
// joins as a new runner. A file from an earlier release is named by `prefix_path` alone, and is
// renamed for the first token that is given.
absl::StatusOr<fs::path> FileForToken(const fs::path& prefix_path, const std::string& token) {
  fs::path file =
      fmt::format("{}-{}", prefix_path.string(), Sha256(token).substr(0, kDigestLength));
  if (!Exists(prefix_path) || Exists(file)) return file;
  if (rename(prefix_path.c_str(), file.c_str()) != 0)
    return SystemError("rename " + prefix_path.string());
  Log(LogLevel::kWarning,
      "this folder holds a credential from an earlier release, and the runner keeps that identity. "
      "To join again, "
      "remove {}",
      file.string());
  return file;
}

// Returns the only credential file, for a start without a join token. Returns the error `no_token`
// if there is no such file.
absl::StatusOr<fs::path> FindOnlyCredentialFile(const fs::path& prefix_path,
                                                const absl::Status& no_token) {
  std::vector<fs::path> files =
      ListFolder(prefix_path.parent_path()).value_or(std::vector<fs::path>());
  const std::string prefix = prefix_path.filename().string() + "-";
  std::erase_if(files, [&](const fs::path& file) {
    const std::string name = file.filename();
    return name != prefix_path.filename() &&
           !(name.starts_with(prefix) && IsHex(name.substr(prefix.size()), kDigestLength));
  });
  if (files.empty()) return no_token;
  if (files.size() == 1) return files.front();
  return BadInput(
      "{} holds the credentials of {} runners. Give --token-file with the token that this runner "
      "joined with, even if it is used up.",
      prefix_path.parent_path().string(), files.size());
}

// Tests the credential with an Exchange call (the runner's long poll) that asks for no work and is
// answered at once.
absl::Status TryCredential(const Endpoint& endpoint, const std::stop_token& stop) {
  v1::ExchangeRequest request;
  request.set_session_id(RandomHex(8));
  request.set_sequence(1);
  request.set_draining(true);
  v1::ExchangeResponse response;
  return CallWithRetries(endpoint, request, response, stop);
}

// Returns the request id for a join. The id is stored in `file`, so that a join that a crash
// interrupts can be repeated with the same token.
absl::StatusOr<std::string> JoinRequestId(const fs::path& file) {
  constexpr std::size_t kIdBytes = 32;
  const absl::StatusOr<std::string> stored = ReadFile(file, kMebibyte);
  if (stored.ok() && IsHex(*stored, 2 * kIdBytes)) return *stored;
  std::string id = RandomHex(kIdBytes);
  RETURN_IF_ERROR(WriteFileDurably(file, id, 0600));
  return id;
}

}  // namespace

absl::StatusOr<v1::JoinResponse> JoinFleet(Endpoint endpoint, const JoinOptions& options,
                                           const std::stop_token& stop) {
  const fs::path prefix_path = CredentialPrefixFor(endpoint, options.credential_file);
  const absl::StatusOr<std::string> token = ReadToken(options.token_file);
  ASSIGN_OR_RETURN(const fs::path credential_file,
                   token.ok() ? FileForToken(prefix_path, *token)
                              : FindOnlyCredentialFile(prefix_path, token.status()));
  v1::JoinResponse membership;
  const absl::StatusOr<std::string> stored = ReadFile(credential_file, kMebibyte);
  if (stored.ok() && membership.ParseFromString(*stored) && !membership.credential().empty()) {
    endpoint.token = membership.credential();
    absl::Status status = TryCredential(endpoint, stop);
    // ResourceExhausted means that the credential was accepted, but this runner or its tenant has
    // too many processes connected.
    if (status.ok() || absl::IsResourceExhausted(status)) return membership;
    if (absl::IsPermissionDenied(status)) {
      return Error(status.code(), "{}. To join again, remove {}", MessageOf(status),
                   credential_file.string());
    }
    // Unauthenticated means that the coordinator does not know the credential, as after a restore
    // from an old backup. The runner then joins again.
    if (!absl::IsUnauthenticated(status)) return status;
  }

  ASSIGN_OR_RETURN(endpoint.token, token);
  RETURN_IF_ERROR(MakeFolders(credential_file.parent_path()));
  v1::JoinRequest request;
  request.set_name(EscapeBytes(options.name));
  const fs::path request_file = credential_file.string() + ".request";
  ASSIGN_OR_RETURN(*request.mutable_request_id(), JoinRequestId(request_file));
  RETURN_IF_ERROR(WithContext(CallWithRetries(endpoint, request, membership, stop), "cannot join"));
  RETURN_IF_ERROR(WriteFileDurably(credential_file, membership.SerializeAsString(), 0600));
  RETURN_IF_ERROR(RemoveTree(request_file));
  return membership;
}

}  // namespace faultline::runner
