#include "common/rpc/channel.h"
#include "coordinator/server/services.h"
#include "faultline/v1/access_service.grpc.pb.h"

namespace faultline::coordinator {
namespace {

class AccessService final : public v1::AccessService::Service {
 public:
  explicit AccessService(const Backend& backend) : backend_(backend) {}

  grpc::Status CreateRunnerToken(grpc::ServerContext* context,
                                 const v1::CreateRunnerTokenRequest* /*request*/,
                                 v1::CreateRunnerTokenResponse* response) override {
    return ToGrpc([&]() -> absl::Status {
      ASSIGN_OR_RETURN(const std::string tenant, backend_.Admit(*context, TokenRecord::ROLE_ADMIN));
      ASSIGN_OR_RETURN(*response->mutable_token(),
                       IssueToken(backend_.store, {tenant, TokenRecord::ROLE_RUNNER}));
      return absl::OkStatus();
    }());
  }

 private:
  const Backend& backend_;
};

}  // namespace

absl::StatusOr<std::string> Backend::Admit(const grpc::ServerContextBase& context,
                                           TokenRecord::Role role) const {
  if (trusts_every_caller) return std::string(kDefaultTenant);

  constexpr std::string_view kScheme = "Bearer ";
  const auto header = context.client_metadata().find("authorization");
  if (header == context.client_metadata().end() || !header->second.starts_with(kScheme.data())) {
    return absl::UnauthenticatedError("the call carries no `authorization: Bearer TOKEN`");
  }
  const std::string_view value(header->second.data(), header->second.size());
  ASSIGN_OR_RETURN(Caller caller, Authenticate(store, value.substr(kScheme.size())));
  if (caller.role != role) {
    return absl::PermissionDeniedError(
        role == TokenRecord::ROLE_RUNNER
            ? "this is not a runner's token; make one with `faultline runners token`"
            : "this is a runner's token, which can only take work");
  }
  return std::move(caller.tenant);
}

std::unique_ptr<grpc::Service> MakeAccessService(const Backend& backend) {
  return std::make_unique<AccessService>(backend);
}

}  // namespace faultline::coordinator
