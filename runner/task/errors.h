// Marks on the status of failed work. WithContext keeps them.
#pragma once

#include <optional>

#include "absl/status/status.h"
#include "absl/strings/cord.h"

namespace faultline::runner {

// Which runners would decline a task for the same cause.
enum class DeclineScope { kThisRunner, kSameRepositories };

inline constexpr const char* kShareablePayload = "faultline.runner/shareable";
inline constexpr const char* kDeclinePayload = "faultline.runner/decline";
inline constexpr const char* kSameRepositoriesValue = "same repositories";

// Marks an error that quotes only revisions, paths, addresses and faultline.toml, so that a runner
// with --withhold may send it.
inline absl::Status Shareable(absl::Status error) {
  error.SetPayload(kShareablePayload, absl::Cord());
  return error;
}

inline bool IsShareable(const absl::Status& error) {
  return error.GetPayload(kShareablePayload).has_value();
}

// Marks an error whose cause is this runner's settings or host, so that the task goes to another.
// It must be shareable too.
inline absl::Status Declined(absl::Status error, DeclineScope scope = DeclineScope::kThisRunner) {
  const bool shared = scope == DeclineScope::kSameRepositories;
  error.SetPayload(kDeclinePayload, absl::Cord(shared ? kSameRepositoriesValue : ""));
  return Shareable(std::move(error));
}

// Nothing unless the error declines the task.
inline std::optional<DeclineScope> DeclineScopeOf(const absl::Status& error) {
  const auto value = error.GetPayload(kDeclinePayload);
  if (!value) return std::nullopt;
  return *value == kSameRepositoriesValue ? DeclineScope::kSameRepositories
                                          : DeclineScope::kThisRunner;
}

// `error`, which declines the task if `cause` does.
inline absl::Status DeclinedIfCauseIs(const absl::Status& cause, absl::Status error) {
  const std::optional<DeclineScope> scope = DeclineScopeOf(cause);
  return scope ? Declined(std::move(error), *scope) : error;
}

}  // namespace faultline::runner
