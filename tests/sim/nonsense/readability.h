// Whether what the coordinator stores and sends can be read again.
#pragma once

#include <google/protobuf/message.h>

#include <string>

#include "coordinator/store/store.h"

namespace faultline::sim {

// An error unless the message can be sent both over gRPC and as JSON.
absl::Status CheckSendable(const google::protobuf::Message& message);

// An error unless the record parses, and the API could send it. A job is read whole, and sent as
// GetJob would. Keys that hold no message, or are gone, pass.
absl::Status CheckReadable(const coordinator::Reader& store, const std::string& key);

}  // namespace faultline::sim
