#pragma once

#include <string>
#include <vector>

#include "coordinator/secrets/keyring.h"
#include "coordinator/store/store.h"

namespace faultline::coordinator {

// Removes the secrets that the keyring cannot decrypt, from a store as it is on disk, and says so
// in their tenants' audit logs. Returns a sentence for each, on what has to be set up again.
absl::StatusOr<std::vector<std::string>> DiscardUnreadableSecrets(Store& stored,
                                                                  const Keyring& keyring);

}  // namespace faultline::coordinator
