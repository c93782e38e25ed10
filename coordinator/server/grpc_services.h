#pragma once

#include <grpcpp/server_builder.h>

#include <memory>

#include "coordinator/api/door.h"
#include "coordinator/api/method.h"

namespace faultline::coordinator {

// The gRPC edge: one service for each in the schema, whose methods are those of AllMethods. As
// there is no other way in, no method can be served without its access check.
class GrpcServer {
 public:
  // Null if the builder's port cannot be had. The other arguments must outlive the server.
  static std::unique_ptr<GrpcServer> Start(grpc::ServerBuilder& builder, const Backend& backend,
                                           Door& door);

  // Cancels every call, and waits for those that the backend has yet to answer.
  virtual ~GrpcServer() = default;
};

}  // namespace faultline::coordinator
