#pragma once

#include <map>
#include <memory>
#include <string>

#include "common/concurrency/budget.h"
#include "common/concurrency/worker_pool.h"
#include "coordinator/api/call_authorizer.h"
#include "coordinator/api/method.h"
#include "coordinator/api/server_call.h"

namespace faultline::coordinator {

// Takes calls from every transport to their methods, and holds each tenant to its share of open
// calls, of threads, and of the bytes of requests and responses. Thread-safe.
class Dispatcher {
 public:
  // Both must outlive it, and it must outlive every call.
  Dispatcher(const Backend& backend, CallAuthorizer& authorizer);

  // For a call whose headers have arrived. Overloaded if the tenant has too many open.
  absl::StatusOr<Admission> Admit(const Method& method, Credentials credentials);

  // Serves and ends an admitted call whose request has arrived. Does not block.
  void Start(const std::shared_ptr<ServerCall>& call);

 private:
  void Dispatch(const std::shared_ptr<ServerCall>& call);
  void Post(const std::shared_ptr<ServerCall>& call, Call parsed);
  void Block(ServerCall& call, const Call& parsed);
  Budget::Reservation BytesOf(const Method& method, const std::string& tenant) const;

  const Backend& backend_;
  CallAuthorizer& authorizer_;
  const std::map<CallPool, Budget> open_calls_;
  // In place of those, for the runners that serve every tenant.
  const Budget hosted_calls_;
  const Budget bytes_;
  WorkerPool workers_;
};

}  // namespace faultline::coordinator
