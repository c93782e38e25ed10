#pragma once

#include <functional>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "absl/status/statusor.h"
#include "common/http/post.h"

namespace httplib {
class Server;
}  // namespace httplib

namespace faultline {

// Answers /healthz, /readyz, /metrics and any further routes over HTTP for as long as it lives.
class StatusServer {
 public:
  // Takes the POST requests whose path begins with `prefix`, which holds only letters and slashes.
  // An error's message is sent, with the HTTP status that suits its code.
  struct Route {
    std::string prefix;
    // A longer body is answered with 413, and is not read to its end.
    std::size_t max_body_bytes;
    std::function<absl::StatusOr<std::string>(const HttpPost&)> answer;
  };

  // Called on the server's threads. An error is answered with 503.
  struct Sources {
    std::function<absl::Status()> ready;
    std::function<absl::StatusOr<std::string>()> metrics;
    std::vector<Route> routes;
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
