#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "common/concurrency/budget.h"
#include "common/concurrency/worker_pool.h"
#include "common/http/post.h"
#include "common/http/server.h"

namespace faultline {

// Answers /healthz, /readyz, /metrics and any further routes over HTTP for as long as it lives.
class StatusServer {
 public:
  // Takes the POST requests whose path begins with `prefix`, which holds only letters and slashes.
  // An error's message is sent, with the HTTP status that suits its code. Each path has a bounded
  // share of the threads, and of the memory for requests that wait for one.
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

  int port() const { return server_->port(); }

 private:
  using Source = std::function<absl::StatusOr<std::string>()>;

  explicit StatusServer(Sources sources);

  void Handle(const std::shared_ptr<HttpExchange>& exchange);
  void Probe(const std::shared_ptr<HttpExchange>& exchange, Source source);
  void Deliver(const std::shared_ptr<HttpExchange>& exchange, const Route& route, std::string body);

  const Sources sources_;
  Budget waiting_bytes_;
  absl::Mutex mutex_;
  // By path, the requests that wait for its source to be asked.
  std::map<std::string, std::vector<std::shared_ptr<HttpExchange>>> probes_ ABSL_GUARDED_BY(mutex_);
  WorkerPool probe_workers_;
  WorkerPool route_workers_;
  // Last, as it waits for the exchanges that the workers hold.
  std::unique_ptr<HttpServer> server_;
};

}  // namespace faultline
