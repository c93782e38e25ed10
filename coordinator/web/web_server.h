#pragma once

#include <memory>

#include "coordinator/server/listener.h"

namespace faultline::coordinator {

class Gateway;

// Serves the console and the JSON API for as long as it lives. See docs/http-api.md.
class WebServer {
 public:
  // The listener is held to the same rule as gRPC's: no token in clear beyond loopback. The gateway
  // must outlive the server.
  static absl::StatusOr<std::unique_ptr<WebServer>> Start(const ListenerOptions& listener,
                                                          Gateway& gateway);
  virtual ~WebServer() = default;

  // Of the listener, which may have asked for any by giving 0.
  virtual int port() const = 0;
};

}  // namespace faultline::coordinator
