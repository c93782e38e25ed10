#include "runner/daemon/coordinator_client.h"

#include "common/rpc/channel.h"

namespace faultline::runner {
namespace {

// Implements CoordinatorClient over a gRPC channel.
class GrpcCoordinatorClient final : public CoordinatorClient {
 public:
  explicit GrpcCoordinatorClient(const Endpoint& endpoint) : channel_(endpoint) {}

  absl::StatusOr<v1::ExchangeResponse> Exchange(const v1::ExchangeRequest& request,
                                                absl::Duration timeout,
                                                const std::stop_token& stop) override {
    return Call<v1::ExchangeResponse>(request, {.timeout = timeout, .stop = stop});
  }

  absl::Status AppendLog(const v1::AppendLogRequest& request,
                         const std::stop_token& stop) override {
    return Call<v1::AppendLogResponse>(request, {.stop = stop}).status();
  }

  absl::StatusOr<v1::DownloadResponse> Download(const v1::DownloadRequest& request,
                                                const std::stop_token& stop) override {
    return Call<v1::DownloadResponse>(request, {.timeout = absl::Minutes(5), .stop = stop});
  }

  absl::StatusOr<v1::CloneCredential> GetCloneCredential(
      const v1::GetCloneCredentialRequest& request, const std::stop_token& stop) override {
    return Call<v1::CloneCredential>(request, {.stop = stop});
  }

 private:
  template <typename Response>
  absl::StatusOr<Response> Call(const google::protobuf::Message& request, CallOptions options) {
    options.wait_for_connection = true;
    Response response;
    const absl::Status status = channel_.Call(request, response, options);
    if (IsTransient(status)) {
      return Error(absl::StatusCode::kUnavailable, "no answer from {}: {}",
                   channel_.endpoint().name, MessageOf(status));
    }
    RETURN_IF_ERROR(status);
    return response;
  }

  Channel channel_;
};

}  // namespace

std::unique_ptr<CoordinatorClient> ConnectToCoordinator(const Endpoint& endpoint) {
  return std::make_unique<GrpcCoordinatorClient>(endpoint);
}

}  // namespace faultline::runner
