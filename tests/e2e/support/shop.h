// The example project: orders of 100 or more ship free, and the bug charges for exactly 100.
#pragma once

#include <string>

#include "tests/e2e/support/programs.h"

namespace faultline::testing::shop {

inline const std::string kBuggy = "def shipping_fee(total):\n    return 0 if total > 100 else 8\n";
inline const std::string kFixed = "def shipping_fee(total):\n    return 0 if total >= 100 else 8\n";
inline const std::string kTestFile = "tests/test_pricing.py";
inline const std::string kTest =
    "import pricing\n\n\ndef test_boundary():\n    assert pricing.shipping_fee(100) == 0\n";

// The test command, to append after a job command's flags.
inline const Arguments kPytest = {"--", "/usr/bin/python3", "-m", "pytest", kTestFile};

// Commits the bug, then the fix with its test, and returns the fix.
inline std::string CommitFix(const GitRepo& repo, const std::string& test = kTest) {
  repo.Commit({{"pricing.py", kBuggy}}, "Add pricing");
  return repo.Commit({{"pricing.py", kFixed}, {kTestFile, test}}, "Ship orders of 100 free");
}

}  // namespace faultline::testing::shop
