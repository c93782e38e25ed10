#pragma once

#include <string>
#include <string_view>

namespace faultline {

// In lower-case hex.
std::string HmacSha256(std::string_view key, std::string_view message);

// Takes a time that depends on the lengths alone, so that a guess learns nothing from it.
bool ConstantTimeEquals(std::string_view left, std::string_view right);

}  // namespace faultline
