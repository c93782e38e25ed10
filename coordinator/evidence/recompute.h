#pragma once

#include <map>
#include <string>
#include <vector>

#include "faultline/v1/job.pb.h"
#include "faultline/v1/task.pb.h"

namespace faultline::coordinator {

// Replays the job's plan on its results, which are by step. Returns a sentence for each way in
// which the job's record departs from that. Wording is not compared, as it may change between
// versions. A job of other rules is not replayed, and is held only to what all rules require.
std::vector<std::string> FindJobDifferences(const v1::Job& job,
                                            const std::map<std::string, v1::TaskResult>& results);

// What Recompute vouches for, with the ids that the memory added. Small enough to keep for each
// job.
v1::Job SummarizeJob(const v1::Job& job);

// "PROVEN", or "no verdict".
std::string DescribeVerdict(v1::Verdict verdict);

}  // namespace faultline::coordinator
