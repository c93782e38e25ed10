// What a request may cost, checked before it is parsed.
#pragma once

#include <google/protobuf/descriptor.h>

#include <cstddef>
#include <string_view>

#include "absl/status/statusor.h"

namespace faultline::coordinator {

struct RequestLimits {
  // In Protobuf's binary format, and as JSON.
  std::size_t max_bytes;
  std::size_t max_json_bytes;
};

RequestLimits LimitsOf(const google::protobuf::Descriptor& request);

// The refusal of a request that is over `max_bytes`.
absl::Status RequestTooLarge(const google::protobuf::Descriptor& request);

// About how much memory these bytes take once they are parsed, found without allocating any. Bad
// input if they are over the limit, malformed, or so many small fields that parsing would multiply
// their size.
absl::StatusOr<std::size_t> EstimateParsedSize(const google::protobuf::Descriptor& request,
                                               std::string_view bytes);

}  // namespace faultline::coordinator
