// Checks that a test which fails with its fix undone fails in the same way as before the fix.
#pragma once

#include <optional>
#include <string>

#include "proof/plan.h"
#include "proof/repeats.h"

namespace faultline::proof {

struct FailureKindCheck {
  bool matches = false;
  // If `matches` is false: why the failure is no evidence.
  std::string explanation;
};

// `undone` holds runs of `task` that failed alike. Compares their kind of failure with the one
// stored when the test was proven or, if that does not match, with a run before the fix (the plan
// step "before"). An assertion failure needs no such run. Returns nullopt while waiting.
std::optional<FailureKindCheck> CheckFailureKind(Planner& planner, const v1::Fix& fix,
                                                 const v1::RunTask& task, const Repeats& undone);

}  // namespace faultline::proof
