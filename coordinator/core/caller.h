#pragma once

#include <string>

#include "faultline/v1/account_service.pb.h"

namespace faultline::coordinator {

inline constexpr std::size_t kEntropyBytes = 38;

// Who makes a call, once their token has been checked.
struct Caller {
  // The tenant that the call acts in. For hosted runners and their join tokens, kHostedOwner.
  std::string tenant;
  // For the audit log: `tenant/user`, `runner/ID` or `token/ID`.
  std::string name;
  // Unspecified for all but users.
  v1::Role role = v1::ROLE_UNSPECIFIED;
  v1::Token token;
  // Fresh random hex for whatever secret or id the call creates, as the core has no randomness.
  std::string entropy;

  bool is_operator() const { return role == v1::ROLE_OPERATOR; }
};

}  // namespace faultline::coordinator
