#pragma once

#include <memory>
#include <set>
#include <string>

#include "coordinator/api/method.h"
#include "tests/coordinator/support/memory_store.h"

namespace faultline::fuzz {

using google::protobuf::Message;

// The real door, methods, loop and core, on a store in memory. It has no listener and no outbox, so
// nothing reaches the network. Throws std::logic_error when the coordinator breaks a promise.
class CheckedCoordinator {
 public:
  // Starts on a copy of `store`.
  explicit CheckedCoordinator(const testing::MemoryStore& store);
  ~CheckedCoordinator();

  // Calls the method that takes this request, and returns its last response, which is null if a
  // stream had none. An exchange that waits is cancelled.
  absl::StatusOr<std::unique_ptr<Message>> Call(const coordinator::Credentials& credentials,
                                                const Message& request);

  // Checks that all that was written can be read, and that a new core starts on it. Returns it.
  testing::MemoryStore Finish();

 private:
  struct Parts;

  absl::StatusOr<std::unique_ptr<Message>> Dispatch(const coordinator::Method& method,
                                                    coordinator::Call call);
  void CheckWrites(const coordinator::Caller& caller, const absl::Status& status);

  std::unique_ptr<Parts> parts_;
  std::size_t bytes_sent_ = 0;
  std::set<std::string> written_keys_;
};

// Every method but ConnectForge, which would dial the address that it is given.
const std::vector<const coordinator::Method*>& OfflineMethods();

const coordinator::Method& MethodFor(const Message& request);

}  // namespace faultline::fuzz
