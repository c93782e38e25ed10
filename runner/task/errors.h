// Status payloads that tell the runner how to treat the error of a failed task. The payloads
// survive when WithContext adds text to the error.
#pragma once

#include <optional>

#include "absl/status/status.h"

namespace faultline::runner {

// Which runners would decline a task (hand it back for another runner) for the same reason: only
// this one, or all that declare the same repositories as this one.
enum class DeclineScope { kThisRunner, kSameRepositories };

// Marks an error that quotes only revisions, paths, addresses and faultline.toml. A runner with
// --withhold, which must reveal no code, sends the text of marked errors, and of no others.
absl::Status Shareable(absl::Status error);
bool IsShareable(const absl::Status& error);

// Marks an error that this runner's settings or host caused, so that the task goes to another
// runner. It also marks the error as shareable, so the text must quote no code.
absl::Status Declined(absl::Status error, DeclineScope scope = DeclineScope::kThisRunner);

// Returns nullopt unless Declined has marked the error.
std::optional<DeclineScope> DeclineScopeOf(const absl::Status& error);

// Returns `error`, marked as declined if `cause` is.
absl::Status DeclinedIfCauseIs(const absl::Status& cause, absl::Status error);

}  // namespace faultline::runner
