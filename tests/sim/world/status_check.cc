#include "tests/sim/world/status_check.h"

#include "faultline/v1/memory.pb.h"
#include "tests/sim/world/oracle.h"
#include "tests/support/testing.h"

namespace faultline::sim {

void CheckStatus(const std::string& key, const coordinator::Reader& disk,
                 const std::map<JobId, JobRecords>& jobs, Timeline& timeline) {
  if (key.starts_with("test/")) {
    // Every default branch is healthy, whatever a health check of another revision finds.
    const auto test = testing::Must(coordinator::RequireRecord<v1::MemoryTest>(disk, key, key));
    Require(test.health() == v1::HEALTH_UNSPECIFIED || test.health() == v1::HEALTH_PASSING,
            rules::kTrueStatus, "{} is {}", key, v1::Health_Name(test.health()));
    if (test.health() == v1::HEALTH_PASSING) timeline.Count("HEALTH_PASSING", key);
  }
  if (!key.starts_with("checks/")) return;

  const auto checks = testing::Must(coordinator::RequireRecord<v1::Checks>(disk, key, key));
  const v1::Check& check = checks.guard();
  const JobId id = coordinator::ParseJobId(coordinator::keys::TenantIn(key), check.job_id());
  const auto job = jobs.find(id);
  Require(job != jobs.end() && job->second.job().spec().guard().head() == checks.commit() &&
              job->second.job().verdict() == check.verdict(),
          rules::kTrueStatus, "{} is at odds with job {}", key, NameOf(id));

  const bool passed = check.state() == v1::Check::STATE_PASSED;
  Require(passed == (check.verdict() == v1::VERDICT_SAFE) &&
              (!passed || checks.commit() == kHarmlessHead),
          rules::kTrueStatus, "{} is {}", key, v1::Check::State_Name(check.state()));
  timeline.Count("check " + v1::Check::State_Name(check.state()), key);
}

}  // namespace faultline::sim
