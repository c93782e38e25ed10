// Authentication of tokens, and authorization of callers by role.
#pragma once

#include <string>

#include "absl/time/time.h"
#include "coordinator/core/caller.h"
#include "coordinator/store/store.h"

namespace faultline::coordinator {

// The credentials sent with a call.
struct Credentials {
  std::string token;
  // The tenant to act in. If empty, the token's own tenant.
  std::string tenant;
};

// Returns Unauthenticated if the token is unknown, expired or revoked, and PermissionDenied if the
// tenant is suspended, deleted or not the caller's.
absl::StatusOr<Caller> Authenticate(const Reader& store, const Credentials& credentials,
                                    absl::Time now);

// The access that a method requires. The first four values are users' roles, lowest first, and a
// role also grants the access of every lower role. kJoinToken requires the token with which a new
// runner registers, and kRunner requires a registered runner's own token.
enum class Access { kViewer, kMember, kAdmin, kOperator, kJoinToken, kRunner };

absl::Status Authorize(const Caller& caller, Access access);

}  // namespace faultline::coordinator
