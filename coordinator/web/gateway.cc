#include "coordinator/web/gateway.h"

namespace faultline::coordinator {

absl::StatusOr<std::string> LocalGateway::SignIn(const std::string& secret) {
  RETURN_IF_ERROR(authorizer_.Admit({.token = secret}, Access::kViewer).status());
  return secret;
}

absl::StatusOr<Admission> LocalGateway::Admit(const Method& method,
                                              const Credentials& credentials) {
  return dispatcher_.Admit(method, credentials);
}

}  // namespace faultline::coordinator
