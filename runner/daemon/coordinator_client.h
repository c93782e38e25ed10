// The runner's client of RunnerService.
#pragma once

#include <memory>
#include <stop_token>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "common/rpc/endpoint.h"
#include "faultline/v1/runner_service.pb.h"

namespace faultline::runner {

// A runner's calls to its coordinator. Each call waits for a connection, is tried once, and ends
// early if a stop is requested. Thread-safe.
class CoordinatorClient {
 public:
  virtual ~CoordinatorClient() = default;

  virtual absl::StatusOr<v1::ExchangeResponse> Exchange(const v1::ExchangeRequest& request,
                                                        absl::Duration timeout,
                                                        const std::stop_token& stop) = 0;
  virtual absl::Status AppendLog(const v1::AppendLogRequest& request,
                                 const std::stop_token& stop) = 0;
  virtual absl::StatusOr<v1::DownloadResponse> Download(const v1::DownloadRequest& request,
                                                        const std::stop_token& stop) = 0;
  virtual absl::StatusOr<v1::CloneCredential> GetCloneCredential(
      const v1::GetCloneCredentialRequest& request, const std::stop_token& stop) = 0;
};

// Returns a gRPC client, whose calls return Unavailable if the coordinator is down or slow.
std::unique_ptr<CoordinatorClient> ConnectToCoordinator(const Endpoint& endpoint);

}  // namespace faultline::runner
