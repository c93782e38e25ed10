#pragma once

#include <functional>
#include <memory>
#include <string>
#include <thread>

#include "absl/status/statusor.h"

namespace httplib {
class Server;
}  // namespace httplib

namespace faultline {

// Answers /healthz, /readyz and /metrics over HTTP for as long as it lives.
class StatusServer {
 public:
  // Called on the server's threads. An error is answered with 503.
  struct Sources {
    std::function<absl::Status()> ready;
    std::function<absl::StatusOr<std::string>()> metrics;
  };

  // Logs its port. For an empty address there is no server, and the result is null.
  static absl::StatusOr<std::unique_ptr<StatusServer>> Start(const std::string& address,
                                                             const Sources& sources);
  ~StatusServer();

 private:
  explicit StatusServer(const Sources& sources);

  std::unique_ptr<httplib::Server> server_;
  std::thread thread_;
};

}  // namespace faultline
