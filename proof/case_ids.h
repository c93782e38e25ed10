// Case ids that change from run to run, as when a test has a random parameter.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "faultline/v1/change.pb.h"

namespace faultline::proof {

// Returns the id with a wildcard for each part that could be a generated value: text in brackets or
// quotes, and each word with a digit. "test_fee[3f2a]" has the pattern "test_fee[<*>]".
std::string IdPattern(std::string_view id);

// The patterns of the case ids that vary between runs. Two different ids count as the same case
// only if they have the same pattern, and repeated runs of the same code showed that ids of that
// pattern vary. A case that a code change renames therefore counts as a different case.
class VaryingIds {
 public:
  // Creates an empty set.
  VaryingIds() = default;

  // Finds the varying ids in runs of the same task.
  explicit VaryingIds(const std::vector<const v1::RunResult*>& repeats);

  // Reads the varying ids from a proven test's failures, where they are stored as patterns.
  explicit VaryingIds(const v1::RememberedTest& test);

  bool empty() const { return patterns_.empty(); }

  // Returns the run with each varying id replaced by its pattern.
  v1::RunResult Normalize(v1::RunResult run) const;

 private:
  std::set<std::string, std::less<>> patterns_;
  // Ids that were the same in several runs, although they may have one of the patterns.
  std::set<std::string, std::less<>> constant_;
};

// Returns true if the passing run `green` lacks the id of a case that failed in the run `red`, but
// has an id of the same pattern. Repeating `green` then shows whether the id varies.
bool MayHaveVaryingIds(const v1::RunResult& red, const v1::RunResult& green);

}  // namespace faultline::proof
