// Whether a test that fails with its fix undone fails as it did before the fix.
#pragma once

#include <optional>
#include <string>

#include "proof/plan.h"
#include "proof/repeats.h"

namespace faultline::proof {

struct FailureKindCheck {
  bool matches = false;
  // If it does not: sentences that say why the failure shows nothing.
  std::string explanation;
};

// `undone` are runs of `task` that failed alike. Their kind is compared with the memory's record
// or, where that does not settle it, with the step "before": a run before the fix. An assertion
// needs no such run. Nothing while waiting.
std::optional<FailureKindCheck> CheckFailureKind(Planner& planner, const v1::Fix& fix,
                                                 const v1::RunTask& task, const Repeats& undone);

}  // namespace faultline::proof
