#pragma once

#include <string>

#include "faultline/v1/account_service.pb.h"

namespace faultline::coordinator {

// The number of random bytes in Caller::entropy: 6 for a new token's id, and 32 for its secret.
inline constexpr std::size_t kEntropyBytes = 38;

// The authenticated identity of a call.
struct Caller {
  // The tenant that the call acts in. It is kHostedOwner for hosted runners (shared by all tenants)
  // and for the tokens with which they register.
  std::string tenant;
  // The name in the audit log: `tenant/user`, `runner/ID` or `token/ID`.
  std::string name;
  // ROLE_UNSPECIFIED unless the caller is a user.
  v1::Role role = v1::ROLE_UNSPECIFIED;
  v1::Token token;
  // Random hex digits, fresh for each call. Code in the event loop must be deterministic, so it
  // derives new ids and secrets from these.
  std::string entropy;

  bool is_operator() const { return role == v1::ROLE_OPERATOR; }
};

}  // namespace faultline::coordinator
