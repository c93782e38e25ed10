// Ed25519 signatures (RFC 8032). Keys and signatures are in lower-case hex.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "common/status.h"

namespace faultline {

// The size of a private key. Any random bytes of this length are a valid key.
inline constexpr std::size_t kEd25519KeyBytes = 32;

absl::StatusOr<std::string> Ed25519PublicKey(std::string_view private_key);
absl::StatusOr<std::string> Ed25519Sign(std::string_view private_key, std::string_view message);

// Returns false if the signature does not match, or if the key or the signature is malformed.
bool Ed25519Verify(std::string_view public_key, std::string_view message,
                   std::string_view signature);

}  // namespace faultline
