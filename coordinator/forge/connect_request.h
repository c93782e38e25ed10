// Validating a request to connect a tenant to a forge, such as GitHub.
#pragma once

#include "absl/status/statusor.h"
#include "faultline/store/v1/forge.pb.h"

namespace faultline::coordinator {

// Returns the record to store for the request, or InvalidArgument. Does no I/O, so the forge may
// still refuse the credentials.
absl::StatusOr<store::v1::ForgeRecord> ParseConnectRequest(const v1::ConnectForgeRequest& request);

}  // namespace faultline::coordinator
