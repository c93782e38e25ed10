// The HTTP server behind a daemon's --http-listen.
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

// Serves /healthz, /readyz, /metrics and any extra routes until it is destroyed.
class StatusServer {
 public:
  // Handles POST requests whose path starts with `prefix`, which may contain only letters and
  // slashes. If `answer` fails, its message is sent with a matching HTTP status. Each path gets a
  // limited share of the threads, and of the memory for queued requests.
  struct Route {
    std::string prefix;
    // A longer body gets status 413, and is not read to its end.
    std::size_t max_body_bytes;
    std::function<absl::StatusOr<std::string>(const HttpPost&)> answer;
  };

  // The callbacks that produce responses. They run on the server's threads. An error from `ready`
  // or `metrics` gives status 503.
  struct Sources {
    std::function<absl::Status()> ready;
    std::function<absl::StatusOr<std::string>()> metrics;
    std::vector<Route> routes;
  };

  // Starts the server and logs its port. Returns null if `address` is empty.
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
  // For each path, the requests that are waiting for the next call of its Source.
  std::map<std::string, std::vector<std::shared_ptr<HttpExchange>>> probes_ ABSL_GUARDED_BY(mutex_);
  WorkerPool probe_workers_;
  WorkerPool route_workers_;
  // Declared last, because its destructor waits for the requests that the workers hold.
  std::unique_ptr<HttpServer> server_;
};

}  // namespace faultline
