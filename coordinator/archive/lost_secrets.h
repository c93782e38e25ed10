#pragma once

#include <string>
#include <vector>

#include "coordinator/secrets/keyring.h"
#include "coordinator/store/store.h"

namespace faultline::coordinator {

// Deletes the secrets that the keyring cannot decrypt, and records that in the audit logs. `stored`
// must be the undecrypted store. Returns a message for each secret, saying what to set up again.
absl::StatusOr<std::vector<std::string>> DiscardUnreadableSecrets(Store& stored,
                                                                  const Keyring& keyring);

}  // namespace faultline::coordinator
