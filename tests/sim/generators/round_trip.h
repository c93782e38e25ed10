// Checks that what the coordinator stores and sends can be parsed again.
#pragma once

#include <google/protobuf/message.h>

#include <string>

#include "coordinator/store/store.h"

namespace faultline::sim {

// Returns an error unless the message can be sent both over gRPC and as JSON.
absl::Status CheckSendable(const google::protobuf::Message& message);

// Returns an error unless the record parses and the API could send it. A job is checked as GetJob
// would send it. A key that is missing or holds no message passes.
absl::Status CheckReadable(const coordinator::Reader& store, const std::string& key);

}  // namespace faultline::sim
