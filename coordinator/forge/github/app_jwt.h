// Signing the token with which a GitHub App authenticates.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace faultline::github {

// Returns a JWT that authenticates the App. It is valid from one minute before `now`, to allow for
// clock skew, until nine minutes after. Returns InvalidArgument unless the key is an RSA key in PEM
// without a passphrase.
absl::StatusOr<std::string> SignAppJwt(uint32_t app_id, std::string_view private_key,
                                       absl::Time now);

}  // namespace faultline::github
