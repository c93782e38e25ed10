// The limits that the API states, which both of its sides check.
#pragma once

#include <cstddef>
#include <string_view>

namespace faultline {

inline constexpr std::size_t kMebibyte = std::size_t{1} << 20;

inline constexpr std::size_t kMaxSpecBytes = kMebibyte;
inline constexpr std::size_t kMaxLogBytes = 2 * kMebibyte;
inline constexpr std::size_t kMaxResultBytes = 4 * kMebibyte;
inline constexpr std::size_t kMaxUploadBytes = 32 * kMebibyte;
inline constexpr std::size_t kMaxMessageBytes = kMaxUploadBytes + kMebibyte;

inline constexpr int kMaxSlots = 1024;

// The message of the one RESOURCE_EXHAUSTED that passes in a moment.
inline constexpr std::string_view kTooManyRequests =
    "the tenant is over its request rate; slow down";

// For RunTask.watched_paths.
inline constexpr int kMaxWatchedPaths = 2000;

}  // namespace faultline
