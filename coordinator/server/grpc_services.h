#pragma once

#include <grpcpp/impl/service_type.h>

#include <memory>
#include <vector>

#include "coordinator/api/door.h"
#include "coordinator/api/method.h"

namespace faultline::coordinator {

// The gRPC edge: one service for each in the schema, whose methods are those of AllMethods. As
// there is no other way in, no method can be served without its access check. The arguments must
// outlive the server.
std::vector<std::unique_ptr<grpc::Service>> MakeGrpcServices(const Backend& backend, Door& door);

}  // namespace faultline::coordinator
