// Case ids that change from run to run, as when a test has a random parameter.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "faultline/v1/change.pb.h"

namespace faultline::proof {

// The id with a wildcard for each part that could be a generated value: whatever stands in brackets
// or quotes, and each word with a digit. "test_fee[3f2a]" has the pattern "test_fee[<*>]".
std::string IdPattern(std::string_view id);

// Which ids vary. Two ids are taken for one case only if repeats on one tree have shown that ids
// of their pattern vary, so a case that a change renames stays another case.
class VaryingIds {
 public:
  // No id varies.
  VaryingIds() = default;

  // Learns from runs of the same task.
  explicit VaryingIds(const std::vector<const v1::RunResult*>& repeats);

  // Learns from the failures that a test was proven by, whose varying ids are stored as patterns.
  explicit VaryingIds(const v1::RememberedTest& test);

  bool empty() const { return patterns_.empty(); }

  // The run with each varying id replaced by its pattern.
  v1::RunResult Normalize(v1::RunResult run) const;

 private:
  std::set<std::string, std::less<>> patterns_;
  // Ids that were the same in several runs, although they may have one of the patterns.
  std::set<std::string, std::less<>> constant_;
};

// Whether a case failed in `red` whose id `green` lacks, although it has one of the same pattern.
// A repeat of `green` then tells whether the id varies.
bool MayHaveVaryingIds(const v1::RunResult& red, const v1::RunResult& green);

}  // namespace faultline::proof
