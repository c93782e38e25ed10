// HTTP replies with the security headers that every response of the web server has.
#pragma once

#include <string>

#include "absl/status/status.h"
#include "common/http/server.h"

namespace faultline::coordinator {

inline constexpr const char* kJsonType = "application/json";

// Returns a reply that must not be cached.
HttpReply ReplyOfType(const std::string& content_type, std::string body);

HttpReply ErrorReply(const absl::Status& error);

}  // namespace faultline::coordinator
