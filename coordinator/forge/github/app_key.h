#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace faultline::github {

// The JWT with which an App speaks for itself. It lasts nine minutes, and allows for a clock that
// is a minute off. Bad input unless the key is an RSA key in PEM, without a passphrase.
absl::StatusOr<std::string> SignAsApp(uint32_t app_id, std::string_view private_key,
                                      absl::Time now);

}  // namespace faultline::github
