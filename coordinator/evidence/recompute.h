// Recomputing a job's verdict and findings from the results in an evidence bundle (a signed export
// for auditors).
#pragma once

#include <map>
#include <string>
#include <vector>

#include "faultline/v1/job.pb.h"
#include "faultline/v1/task.pb.h"

namespace faultline::coordinator {

// Replays the job's plan (the function that decides its verdict) on its results, which are keyed by
// the names that the plan gave its tasks. Returns one sentence for each way in which the job's
// record differs from the replay. Wording is not compared, since it can change between versions.
// The rules for judging runs have versions. A job that was judged by another version than this
// build's is not replayed, and is checked only for what every version requires.
std::vector<std::string> FindJobDifferences(const v1::Job& job,
                                            const std::map<std::string, v1::TaskResult>& results);

// Returns the fields of the job that FindJobDifferences verifies, and the ids that the coordinator
// gave its proven tests. The result is small enough to keep in RAM for every job.
v1::Job SummarizeJob(const v1::Job& job);

// Returns the verdict's name, such as "PROVEN", or "no verdict".
std::string DescribeVerdict(v1::Verdict verdict);

}  // namespace faultline::coordinator
