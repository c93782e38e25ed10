// Names go into keys, tokens, paths and metrics, so they are kept plain.
#pragma once

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "faultline/v1/account_service.pb.h"

namespace faultline::coordinator {

// For tenants and pools. `what` is for the error.
absl::Status CheckName(std::string_view what, std::string_view name);

absl::Status CheckUserName(std::string_view name);

// Of a repository.
absl::Status CheckAddress(std::string_view url);

// "viewer", "admin".
std::string RoleName(v1::Role role);

}  // namespace faultline::coordinator
