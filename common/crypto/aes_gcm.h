// Authenticated encryption with AES-256-GCM. Keys and results are raw bytes, not hex.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "common/status.h"

namespace faultline {

inline constexpr std::size_t kAesKeyBytes = 32;

// Returns a random nonce, the ciphertext and its tag. `context` is authenticated, but not included.
absl::StatusOr<std::string> AesGcmEncrypt(std::string_view key, std::string_view context,
                                          std::string_view plaintext);

// Returns nullopt unless `encrypted` came from AesGcmEncrypt with the same key and context.
std::optional<std::string> AesGcmDecrypt(std::string_view key, std::string_view context,
                                         std::string_view encrypted);

}  // namespace faultline
