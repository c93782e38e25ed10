// From a token to a caller, and what that caller may do.
#pragma once

#include <string>

#include "absl/time/time.h"
#include "coordinator/core/caller.h"
#include "coordinator/store/store.h"

namespace faultline::coordinator {

// What a call brings.
struct Credentials {
  std::string token;
  // The tenant that it asks to act in. Empty: the token's.
  std::string tenant;
};

// Unauthenticated for a token that is unknown, expired or revoked.
absl::StatusOr<Caller> Authenticate(const Reader& store, const Credentials& credentials,
                                    absl::Time now);

// Who may call a method. A role admits the roles above it too.
enum class Access { kViewer, kMember, kAdmin, kOperator, kJoinToken, kRunner };

absl::Status Authorize(const Caller& caller, Access access);

}  // namespace faultline::coordinator
