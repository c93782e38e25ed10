// Random ids and content digests, all in lower-case hex.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace faultline {

// Both functions are cryptographically secure and thread-safe.
std::string RandomHex(std::size_t bytes);
uint64_t RandomNumber();

std::string Sha256(std::string_view content);

// Returns true if `text` is exactly `length` lower-case hex digits.
bool IsHex(std::string_view text, std::size_t length);

// Returns true for a full git commit id, and false for any other revision.
bool IsCommitId(std::string_view revision);

}  // namespace faultline
