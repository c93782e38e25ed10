// Which events a receiver hears of. A pattern is an Activity's type, `subject.*` or `*`.
#pragma once

#include <array>
#include <string_view>

#include "common/status.h"

namespace faultline::coordinator {

// Those that call for someone's attention.
inline constexpr std::array kDefaultEvents = {"test.weakened", "test.failing",   "test.flaky",
                                              "test.loose",    "reproof.missed", "guard.recurred"};

// Refuses a pattern that no event could match, since a slip would mean silence.
absl::Status CheckPattern(std::string_view pattern);

bool Matches(std::string_view pattern, std::string_view type);

}  // namespace faultline::coordinator
