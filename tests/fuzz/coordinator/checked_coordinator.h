#pragma once

#include <memory>
#include <set>
#include <string>

#include "coordinator/api/method.h"
#include "tests/coordinator/support/memory_store.h"

namespace faultline::fuzz {

using google::protobuf::Message;

// The real authorizer, methods, loop and core, on an in-memory store. It has no listener or outbox,
// so nothing reaches the network. Throws std::logic_error if the coordinator violates an invariant.
class CheckedCoordinator {
 public:
  // Starts on a copy of `store`.
  explicit CheckedCoordinator(const testing::MemoryStore& store);
  ~CheckedCoordinator();

  // Calls the method that takes this request, and returns its last response, or null if a stream
  // had none. Cancels an exchange that would wait.
  absl::StatusOr<std::unique_ptr<Message>> Call(const coordinator::Credentials& credentials,
                                                const Message& request);

  // Checks that every written record is readable and that a new core starts. Returns the store.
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

// Returns every method except ConnectForge, which would connect to the address in its request.
const std::vector<const coordinator::Method*>& OfflineMethods();

const coordinator::Method& MethodFor(const Message& request);

}  // namespace faultline::fuzz
