#pragma once

#include <memory>

#include "coordinator/api/dispatcher.h"
#include "coordinator/server/listener.h"

namespace faultline::coordinator {

// The gRPC edge: one service for each in the schema, whose methods are those of AllMethods. As
// there is no other way in, no method can be served without its access check.
class GrpcServer {
 public:
  // On TCP, with the health and reflection services. The dispatcher must outlive the server.
  static absl::StatusOr<std::unique_ptr<GrpcServer>> Start(
      const std::string& address, std::shared_ptr<grpc::ServerCredentials> credentials,
      Dispatcher& dispatcher);

  static absl::StatusOr<std::unique_ptr<GrpcServer>> StartPrivate(const fs::path& socket,
                                                                  Dispatcher& dispatcher);

  // Cancels every call, and waits for those that the backend has yet to answer.
  virtual ~GrpcServer() = default;

  // 0 for a private one.
  virtual int port() const = 0;
};

}  // namespace faultline::coordinator
