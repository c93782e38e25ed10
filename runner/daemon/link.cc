#include "runner/daemon/link.h"

#include "common/rpc/channel.h"
#include "faultline/v1/runner_service.grpc.pb.h"

namespace faultline::runner {
namespace {

constexpr absl::Duration kLogTimeout = absl::Seconds(25);
constexpr absl::Duration kDownloadTimeout = absl::Minutes(5);

class GrpcLink final : public Link {
 public:
  explicit GrpcLink(const Endpoint& endpoint) : endpoint_(endpoint), stub_(OpenChannel(endpoint)) {}

  absl::StatusOr<v1::ExchangeResponse> Exchange(const v1::ExchangeRequest& request,
                                                absl::Duration timeout,
                                                const std::stop_token& stop) override {
    return Invoke(&Stub::Exchange, request, timeout, stop);
  }

  absl::Status AppendLog(const v1::AppendLogRequest& request,
                         const std::stop_token& stop) override {
    return Invoke(&Stub::AppendLog, request, kLogTimeout, stop).status();
  }

  absl::StatusOr<v1::DownloadResponse> Download(const v1::DownloadRequest& request,
                                                const std::stop_token& stop) override {
    return Invoke(&Stub::Download, request, kDownloadTimeout, stop);
  }

 private:
  using Stub = v1::RunnerService::Stub;

  template <typename Request, typename Response>
  absl::StatusOr<Response> Invoke(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                               Response*),
                                  const Request& request, absl::Duration timeout,
                                  const std::stop_token& stop) {
    Call call(endpoint_, timeout, stop);
    call.context()->set_wait_for_ready(true);
    Response response;
    const absl::Status status = FromGrpc((stub_.*method)(call.context(), request, &response));
    if (IsTransient(status)) {
      return Error(absl::StatusCode::kUnavailable, "no answer from {}: {}", endpoint_.name,
                   MessageOf(status));
    }
    RETURN_IF_ERROR(status);
    return response;
  }

  Endpoint endpoint_;
  Stub stub_;
};

}  // namespace

std::unique_ptr<Link> Dial(const Endpoint& endpoint) {
  return std::make_unique<GrpcLink>(endpoint);
}

}  // namespace faultline::runner
