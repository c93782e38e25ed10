// Records that hold secrets are encrypted whole, beneath everything that uses the store.
#pragma once

#include <array>
#include <memory>
#include <string_view>

#include "coordinator/secrets/keyring.h"
#include "coordinator/store/store.h"

namespace faultline::coordinator {

struct SecretKind {
  // Of its records' keys.
  std::string_view prefix;
  // For a record that is lost: what it was, and what its tenant has to do.
  std::string_view name;
  std::string_view remedy;
};

inline constexpr std::array kSecretKinds = {
    SecretKind{"evidence-key/", "the evidence key",
               "give auditors the new one, from `faultline evidence key`"},
    SecretKind{"forge/", "the forge connection", "make it again with `faultline github connect`"},
    SecretKind{"receiver/", "the receiver", "add it again with `faultline notifications add`"},
};

// The same store, with its secrets in the clear. One that cannot be decrypted is read as it is
// stored, so it counts as a damaged record. `stored` must outlive the result.
std::unique_ptr<Store> EncryptSecretsIn(Store& stored, Keyring keyring);

}  // namespace faultline::coordinator
