// Replies with the headers that everything on this listener carries.
#pragma once

#include <string>

#include "absl/status/status.h"
#include "common/http/server.h"

namespace faultline::coordinator {

inline constexpr const char* kJsonType = "application/json";

// Not to be cached.
HttpReply ReplyOfType(const std::string& content_type, std::string body);

HttpReply ErrorReply(const absl::Status& error);

}  // namespace faultline::coordinator
