// The gRPC edge: each service checks its caller and its request, and hands over.
#pragma once

#include <grpcpp/impl/codegen/service_type.h>
#include <grpcpp/server_context.h>

#include <cstdint>
#include <memory>

#include "coordinator/access/tokens.h"
#include "coordinator/server/loop.h"

namespace faultline::coordinator {

// What the services work with. It must outlive them.
struct Backend {
  Store& store;
  Loop& loop;
  Watchers& watchers;
  uint64_t epoch;
  // Whoever can connect is the default tenant, in every role.
  bool trusts_every_caller;

  // The caller's tenant, if its token has this role.
  absl::StatusOr<std::string> Admit(const grpc::ServerContextBase& context,
                                    TokenRecord::Role role) const;
};

std::unique_ptr<grpc::Service> MakeAccessService(const Backend& backend);
std::unique_ptr<grpc::Service> MakeJobService(const Backend& backend);
std::unique_ptr<grpc::Service> MakeRunnerService(const Backend& backend);

}  // namespace faultline::coordinator
