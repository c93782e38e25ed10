#pragma once

#include <cstdint>

namespace faultline {

// The version of the rules by which runs and jobs are judged. Raise it whenever stored results
// could give another verdict, or a step's name could come to mean another task.
//   1  Any non-zero exit code was a failure, and so was the use of a name that the fix adds.
//   2  A failure needs evidence that the test itself ran and failed.
inline constexpr uint32_t kRulesVersion = 2;

// Of a Job, a RememberedTest or an EvidenceHeader.
template <typename Record>
uint32_t RulesVersionOf(const Record& record) {
  return record.rules_version() == 0 ? 1 : record.rules_version();
}

}  // namespace faultline
