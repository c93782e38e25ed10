#pragma once

#include <string>

#include "coordinator/core/caller.h"
#include "coordinator/store/keys.h"

namespace faultline::coordinator {

// The name of the user, the runner and the pool of an embedded coordinator: one that runs inside a
// `faultline` command instead of as a server.
inline const std::string kEmbedded = "embedded";

// The caller of every call to an embedded coordinator. It is both an operator and the runner.
inline Caller EmbeddedCaller() {
  Caller caller = {.tenant = kDefaultTenant,
                   .name = kDefaultTenant + "/" + kEmbedded,
                   .role = v1::ROLE_OPERATOR};
  caller.token.set_runner(kEmbedded);
  return caller;
}

}  // namespace faultline::coordinator
