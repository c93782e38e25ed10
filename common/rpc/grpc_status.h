// Converts between absl::Status and grpc::Status.
#pragma once

#include <grpcpp/support/status.h>

#include "common/status.h"
#include "common/text.h"

namespace faultline {

// The response trailer that marks an error as caused by overload (see Overloaded()), so that the
// client knows to retry. Its value is "true".
inline constexpr const char* kOverloadedTrailer = "faultline-overloaded";

inline absl::Status FromGrpc(const grpc::Status& status) {
  return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
}

inline grpc::Status ToGrpc(const absl::Status& status) {
  // gRPC sends the message in a header, whose size is limited.
  return {static_cast<grpc::StatusCode>(status.code()), Truncate(MessageOf(status), 1500)};
}

}  // namespace faultline
