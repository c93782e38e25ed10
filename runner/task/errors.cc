#include "runner/task/errors.h"

#include <utility>

#include "absl/strings/cord.h"

namespace faultline::runner {
namespace {

constexpr const char* kShareablePayload = "faultline.runner/shareable";
constexpr const char* kDeclinePayload = "faultline.runner/decline";
constexpr const char* kSameRepositoriesValue = "same repositories";

}  // namespace

absl::Status Shareable(absl::Status error) {
  error.SetPayload(kShareablePayload, absl::Cord());
  return error;
}

bool IsShareable(const absl::Status& error) {
  return error.GetPayload(kShareablePayload).has_value();
}

absl::Status Declined(absl::Status error, DeclineScope scope) {
  const bool same_repositories = scope == DeclineScope::kSameRepositories;
  error.SetPayload(kDeclinePayload, absl::Cord(same_repositories ? kSameRepositoriesValue : ""));
  return Shareable(std::move(error));
}

std::optional<DeclineScope> DeclineScopeOf(const absl::Status& error) {
  const auto value = error.GetPayload(kDeclinePayload);
  if (!value) return std::nullopt;
  return *value == kSameRepositoriesValue ? DeclineScope::kSameRepositories
                                          : DeclineScope::kThisRunner;
}

absl::Status DeclinedIfCauseIs(const absl::Status& cause, absl::Status error) {
  const std::optional<DeclineScope> scope = DeclineScopeOf(cause);
  return scope ? Declined(std::move(error), *scope) : error;
}

}  // namespace faultline::runner
