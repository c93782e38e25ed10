// A memory and a change, for the plans that run remembered tests.
#pragma once

#include <string>

#include "tests/proof/support/plan_driver.h"

namespace faultline::testing {

// Returns the spec with tests 1 to `count`. Each was proven by an AssertionError in the case
// "test".
v1::JobSpec WithMemory(const std::string& spec, int count = 1);

// Returns a Change that merges "head" into "base". `impact`, which every test gets, and `more` are
// in text format.
v1::TaskResult ChangeAnswer(const std::string& impact = "relevant: true", int count = 1,
                            const std::string& more = "");

}  // namespace faultline::testing
