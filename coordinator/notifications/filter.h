// Selecting the events that a receiver (a webhook or Slack URL) is sent. A receiver lists patterns.
// Each is an event's type such as `test.flaky`, a prefix such as `test.*`, or `*` for every event.
#pragma once

#include <array>
#include <string_view>

#include "common/status.h"

namespace faultline::coordinator {

// The events that need a person's attention. A receiver gets these unless it lists its own.
inline constexpr std::array kDefaultEvents = {"test.weakened", "test.failing",   "test.flaky",
                                              "test.loose",    "reproof.missed", "guard.recurred"};

// Returns InvalidArgument if no event could match the pattern, since a typo would otherwise go
// unnoticed.
absl::Status CheckPattern(std::string_view pattern);

bool MatchesPattern(std::string_view pattern, std::string_view type);

}  // namespace faultline::coordinator
