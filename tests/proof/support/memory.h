// A memory and a change, for the plans that run remembered tests.
#pragma once

#include <string>

#include "tests/proof/support/plan_driver.h"

namespace faultline::testing {

// The spec, with tests 1 to `count`. Each was proven by an AssertionError in the case "test".
v1::JobSpec WithMemory(const std::string& spec, int count = 1);

// The commit "head" merged into "base". Each test's bearing and the rest are in text format.
v1::TaskResult ChangeAnswer(const std::string& bearing = "relevant: true", int count = 1,
                            const std::string& more = "");

}  // namespace faultline::testing
