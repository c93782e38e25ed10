#include "common/rpc/channel.h"
#include "coordinator/queries/content.h"
#include "coordinator/server/services.h"
#include "coordinator/server/validation.h"
#include "faultline/v1/runner_service.grpc.pb.h"

namespace faultline::coordinator {
namespace {

// One exchange, which waits in the core without holding a thread.
class ExchangeCall final : public grpc::ServerUnaryReactor {
 public:
  ExchangeCall(Loop& loop, const std::string& tenant, const v1::ExchangeRequest& request,
               v1::ExchangeResponse& response)
      : loop_(loop), hang_up_{tenant, request.runner_id(), request.sequence()} {
    const auto finish = [this, &response](absl::StatusOr<v1::ExchangeResponse> answer) {
      const grpc::Status status = ToGrpc(answer.status());
      if (answer.ok()) response = *std::move(answer);
      Finish(status);
    };
    loop_.Post(Exchange{tenant, request, SureReply<v1::ExchangeResponse>(finish)});
  }

 private:
  void OnCancel() override { loop_.Post(hang_up_); }
  void OnDone() override { delete this; }

  Loop& loop_;
  HangUp hang_up_;
};

class RunnerService final
    : public v1::RunnerService::WithCallbackMethod_Exchange<v1::RunnerService::Service> {
 public:
  explicit RunnerService(const Backend& backend) : backend_(backend) {}

  grpc::ServerUnaryReactor* Exchange(grpc::CallbackServerContext* context,
                                     const v1::ExchangeRequest* request,
                                     v1::ExchangeResponse* response) override {
    const absl::StatusOr<std::string> tenant = backend_.Admit(*context, TokenRecord::ROLE_RUNNER);
    const absl::Status status = tenant.ok() ? Validate(*request) : tenant.status();
    if (status.ok()) return new ExchangeCall(backend_.loop, *tenant, *request, *response);

    grpc::ServerUnaryReactor* refusal = context->DefaultReactor();
    refusal->Finish(ToGrpc(status));
    return refusal;
  }

  grpc::Status AppendLog(grpc::ServerContext* context, const v1::AppendLogRequest* request,
                         v1::AppendLogResponse* /*response*/) override {
    const absl::Status admitted = AdmitHolder(*context, *request);
    return ToGrpc(admitted.ok() ? coordinator::AppendLog(backend_.store, *request) : admitted);
  }

  grpc::Status Download(grpc::ServerContext* context, const v1::DownloadRequest* request,
                        v1::DownloadResponse* response) override {
    return ToGrpc([&]() -> absl::Status {
      RETURN_IF_ERROR(AdmitHolder(*context, *request));
      ASSIGN_OR_RETURN(*response->mutable_content(),
                       GetUpload(backend_.store, request->lease().tenant(), request->digest()));
      return absl::OkStatus();
    }());
  }

 private:
  template <typename Request>
  absl::Status AdmitHolder(const grpc::ServerContext& context, const Request& request) const {
    ASSIGN_OR_RETURN(const std::string tenant, backend_.Admit(context, TokenRecord::ROLE_RUNNER));
    return CheckLease(backend_.store, request.lease(), RunnerKey(tenant, request.runner_id()),
                      backend_.epoch);
  }

  const Backend& backend_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeRunnerService(const Backend& backend) {
  return std::make_unique<RunnerService>(backend);
}

}  // namespace faultline::coordinator
