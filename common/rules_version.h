// The version of the rules that decide outcomes and verdicts.
#pragma once

#include <cstdint>

namespace faultline {

// Increase this whenever stored results could give a different verdict, or the name of a job's task
// could come to mean a different task.
//   1  Any non-zero exit code was a failure, and so was the use of a name that the fix adds.
//   2  A failure needs evidence that the test itself ran and failed.
inline constexpr uint32_t kRulesVersion = 2;

// Returns the rules version of a Job, RememberedTest or EvidenceHeader. Unset means version 1.
template <typename Record>
uint32_t RulesVersionOf(const Record& record) {
  return record.rules_version() == 0 ? 1 : record.rules_version();
}

}  // namespace faultline
