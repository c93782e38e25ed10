#pragma once

#include <memory>
#include <string>

#include "common/rpc/channel.h"
#include "coordinator/server/coordinator.h"
#include "tests/support/testing.h"

namespace faultline::testing {

struct CallResult {
  absl::Status status;
  // The response in text format. Of a stream, every response but for a watch, which is left after
  // its first.
  std::string text;

  // The value of the first field with this name.
  std::string operator[](const std::string& field) const;
};

// A real coordinator in this process, on RocksDB and loopback gRPC.
class TestCoordinator {
 public:
  explicit TestCoordinator(coordinator::CoordinatorOptions options = {});

  const std::string& operator_token() const { return operator_token_; }

  coordinator::Coordinator& server() const { return *coordinator_; }

  Channel ChannelFor(const std::string& token, const std::string& tenant = "") const;

  // `method` is such as "GetJob", and `request` is in text format.
  CallResult Call(const std::string& token, const std::string& method,
                  const std::string& request = "", const std::string& tenant = "") const;

  // As the operator. A refusal ends the test.
  CallResult CallAsOperator(const std::string& method, const std::string& request,
                            const std::string& tenant = "") const;

  // Adds the user TENANT-ROLE, such as "shop-admin", and returns a token of theirs.
  std::string AddUser(const std::string& tenant, const std::string& role) const;

 private:
  TempFolder folder_ = Scratch();
  std::unique_ptr<coordinator::Coordinator> coordinator_;
  std::string operator_token_;
};

// Every method in the schema.
std::vector<const google::protobuf::MethodDescriptor*> SchemaMethods();

inline const std::string kJobSpec =
    "command { argv: 'true' } time_travel { fix { revision: 'v2' } }";

}  // namespace faultline::testing
