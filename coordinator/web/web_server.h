// The HTTP server for the console and the JSON API.
#pragma once

#include <memory>

#include "coordinator/server/listener.h"

namespace faultline::coordinator {

class Gateway;

// Serves the console and the JSON API until it is destroyed.
class WebServer {
 public:
  // The listener must pass CheckTlsRequirement. The gateway must outlive the server.
  static absl::StatusOr<std::unique_ptr<WebServer>> Start(const ListenerOptions& listener,
                                                          Gateway& gateway);
  virtual ~WebServer() = default;

  // Returns the port, which the system chooses if the listener's is 0.
  virtual int port() const = 0;
};

}  // namespace faultline::coordinator
