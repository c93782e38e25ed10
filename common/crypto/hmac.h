// Computes and compares message authentication codes.
#pragma once

#include <string>
#include <string_view>

namespace faultline {

// Returns the HMAC in lower-case hex.
std::string HmacSha256(std::string_view key, std::string_view message);

// Compares two secrets in a time that depends only on their lengths, to prevent timing attacks.
bool ConstantTimeEquals(std::string_view left, std::string_view right);

}  // namespace faultline
