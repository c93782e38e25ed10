#include "coordinator/memory/mergeability.h"

#include <fmt/core.h>

#include <string>

#include "proof/wording.h"

namespace faultline::coordinator {
namespace {

using v1::Check;

Check::State StateOfGuard(const Check& guard, bool blocking) {
  if (guard.state() == Check::STATE_UNSPECIFIED) return guard.state();
  if (guard.verdict() == v1::VERDICT_SAFE || guard.verdict() == v1::VERDICT_SKIPPED) {
    return Check::STATE_PASSED;
  }
  if (guard.has_waiver()) return Check::STATE_WAIVED;
  if (guard.state() == Check::STATE_RUNNING) return guard.state();
  return blocking ? Check::STATE_BLOCKED : Check::STATE_WARNED;
}

Check::State StateOfGate(const Check& gate) {
  if (gate.state() == Check::STATE_UNSPECIFIED || gate.state() == Check::STATE_RUNNING) {
    return gate.state();
  }
  if (gate.verdict() == v1::VERDICT_PASSED || gate.verdict() == v1::VERDICT_SKIPPED) {
    return Check::STATE_PASSED;
  }
  return gate.has_waiver() ? Check::STATE_WAIVED : Check::STATE_BLOCKED;
}

std::string Ending(const Check& check) {
  if (check.verdict() == v1::VERDICT_UNSPECIFIED) return "ended without a verdict";
  return "concluded " + proof::VerdictName(check.verdict());
}

// Returns why this check blocks the merge, or an empty string if it does not.
std::string BlockingReason(const Check& check, std::string_view name, bool required,
                           std::string_view remedy) {
  switch (check.state()) {
    case Check::STATE_UNSPECIFIED:
      return required ? fmt::format("The {} has not run on this commit.", name) : "";
    case Check::STATE_RUNNING:
      return required ? fmt::format("The {} is running.", name) : "";
    case Check::STATE_BLOCKED:
      return fmt::format("The {} {}. {}", name, Ending(check), remedy);
    default:
      return "";
  }
}

std::string MergeableReason(const v1::Checks& checks) {
  std::string reason = "No check blocks the merge.";
  if (checks.guard().state() == Check::STATE_WARNED) {
    reason = fmt::format("The guard {}, but is only advisory.", Ending(checks.guard()));
  }
  if (checks.guard().state() == Check::STATE_WAIVED) {
    reason = fmt::format("{} overrode the guard.", checks.guard().waiver().author());
  }
  if (checks.gate().state() == Check::STATE_WAIVED) {
    reason += fmt::format(" {} accepted the gate's result.", checks.gate().waiver().author());
  }
  return reason;
}

}  // namespace

v1::Checks EvaluateChecks(v1::Checks checks, const v1::KnownRepository& repository) {
  const bool blocking = repository.guard_mode() == v1::GUARD_MODE_BLOCKING;
  if (checks.has_guard()) checks.mutable_guard()->set_state(StateOfGuard(checks.guard(), blocking));
  if (checks.has_gate()) checks.mutable_gate()->set_state(StateOfGate(checks.gate()));

  const std::string guard =
      BlockingReason(checks.guard(), "guard", blocking && repository.tests() > 0,
                     "Fix the change, or have an admin override it.");
  const std::string gate =
      BlockingReason(checks.gate(), "gate", repository.gate() || checks.has_gate(),
                     "Fix the tests, or accept that with a note.");
  checks.set_mergeable(guard.empty() && gate.empty());
  const char* const gap = guard.empty() || gate.empty() ? "" : " ";
  checks.set_reason(checks.mergeable() ? MergeableReason(checks) : guard + gap + gate);
  return checks;
}

}  // namespace faultline::coordinator
