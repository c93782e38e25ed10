#pragma once

#include <grpcpp/support/status.h>

#include "common/status.h"
#include "common/text.h"

namespace faultline {

inline absl::Status FromGrpc(const grpc::Status& status) {
  return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
}

inline grpc::Status ToGrpc(const absl::Status& status) {
  // The message travels in a header, and those are limited.
  return {static_cast<grpc::StatusCode>(status.code()), Truncate(MessageOf(status), 1500)};
}

}  // namespace faultline
