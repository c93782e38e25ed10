// A whole coordinator for tests, and a client that takes requests in text format.
#pragma once

#include <memory>
#include <string>

#include "common/rpc/channel.h"
#include "coordinator/server/coordinator.h"
#include "tests/support/testing.h"

namespace faultline::testing {

// The status and the responses of one call.
struct CallResult {
  absl::Status status;
  // The responses in text format, concatenated. WatchJob is cancelled after its first response.
  std::string text;

  // Returns the value of the first field with this name, or "".
  std::string operator[](const std::string& field) const;
};

// A real coordinator in this process, on RocksDB and loopback gRPC.
class TestCoordinator {
 public:
  explicit TestCoordinator(coordinator::CoordinatorOptions options = {});

  const std::string& operator_token() const { return operator_token_; }

  coordinator::Coordinator& server() const { return *coordinator_; }

  Channel ChannelFor(const std::string& token, const std::string& tenant = "") const;

  // `method` is a name such as "GetJob", and `request` is in text format.
  CallResult Call(const std::string& token, const std::string& method,
                  const std::string& request = "", const std::string& tenant = "") const;

  // Calls with the operator's token. An error fails the test.
  CallResult CallAsOperator(const std::string& method, const std::string& request,
                            const std::string& tenant = "") const;

  // Adds the user TENANT-ROLE, such as "shop-admin", and returns a token for that user.
  std::string AddUser(const std::string& tenant, const std::string& role) const;

 private:
  TempFolder folder_ = Scratch();
  std::unique_ptr<coordinator::Coordinator> coordinator_;
  std::string operator_token_;
};

// Returns every method in the schema.
std::vector<const google::protobuf::MethodDescriptor*> SchemaMethods();

inline const std::string kJobSpec =
    "command { argv: 'true' } time_travel { fix { revision: 'v2' } }";

}  // namespace faultline::testing
