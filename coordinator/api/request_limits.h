// Limits on the size of requests, checked before a request is parsed.
#pragma once

#include <google/protobuf/descriptor.h>

#include <cstddef>
#include <string_view>

#include "absl/status/statusor.h"

namespace faultline::coordinator {

struct RequestLimits {
  // The maximum size in Protobuf's binary format, and in JSON.
  std::size_t max_bytes;
  std::size_t max_json_bytes;
};

RequestLimits LimitsOf(const google::protobuf::Descriptor& request);

// Returns the error for a request that exceeds `max_bytes`.
absl::Status RequestTooLarge(const google::protobuf::Descriptor& request);

// Estimates the RAM that these bytes will take once parsed, without allocating it. Returns
// InvalidArgument if they exceed the limit, are malformed, or have so many small fields that
// parsing would multiply their size.
absl::StatusOr<std::size_t> EstimateParsedSize(const google::protobuf::Descriptor& request,
                                               std::string_view bytes);

}  // namespace faultline::coordinator
