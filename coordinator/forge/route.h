// Where on the coordinator's HTTP port webhooks arrive.
#pragma once

#include <cstddef>

#include "common/limits.h"

namespace faultline::coordinator {

// The tenant's name follows it.
inline constexpr const char* kWebhookPrefix = "/github/";

// The poll makes up for a larger one.
inline constexpr std::size_t kMaxWebhookBytes = 5 * kMebibyte;

}  // namespace faultline::coordinator
