// The limits that the API states, which both of its sides check.
#pragma once

#include <cstddef>

namespace faultline {

inline constexpr std::size_t kMebibyte = std::size_t{1} << 20;

inline constexpr std::size_t kMaxSpecBytes = kMebibyte;
inline constexpr std::size_t kMaxLogBytes = 2 * kMebibyte;
inline constexpr std::size_t kMaxResultBytes = 4 * kMebibyte;
inline constexpr std::size_t kMaxUploadBytes = 32 * kMebibyte;
inline constexpr std::size_t kMaxMessageBytes = kMaxUploadBytes + kMebibyte;

inline constexpr int kMaxSlots = 1024;

}  // namespace faultline
