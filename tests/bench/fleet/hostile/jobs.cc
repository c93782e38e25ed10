#include <string>
#include <vector>

#include "faultline/v1/job_service.pb.h"
#include "tests/bench/fleet/hostile/attacks.h"
#include "tests/bench/fleet/workload.h"
#include "tests/support/testing.h"

namespace faultline::bench {
namespace {

constexpr int kRecipes = 1000;
constexpr std::size_t kVariableBytes = 400 << 10;
constexpr int kGuardedTests = 500;

// Returns a time travel request with `question` merged over its spec.
v1::CreateJobRequest HostileJob(const std::string& question) {
  v1::CreateJobRequest request = TimeTravel();
  request.mutable_spec()->MergeFrom(testing::Parse<v1::JobSpec>(question));
  request.mutable_spec()->set_pool(Attacker::kPool);
  return request;
}

v1::CreateJobRequest HugeRecipesJob() {
  std::string recipes;
  for (int i = 0; i < kRecipes; ++i) {
    recipes += fmt::format(
        "recipes {{ label: 'r{0}' test: 't{0}' splice {{ path: 'a' old_text: '1' }} }}", i);
  }
  v1::CreateJobRequest request = HostileJob("project {} recipes { " + recipes + " }");
  (*request.mutable_spec()->mutable_command()->mutable_env())["LARGE"].assign(kVariableBytes, 'x');
  return request;
}

v1::CreateJobRequest GuardJob(int tests) {
  std::string spec = "guard { head: 'change' own_tests: true }";
  for (int i = 1; i <= tests; ++i) {
    spec += fmt::format(
        "tests {{ id: '{0}' command {{ argv: 'pytest' }} fix_commit: '{1}' before_commit: '{1}' "
        "test_files: 'tests/test_{0}.py' source_files: 'pricing.py' }}",
        i, std::string(40, 'a'));
  }
  return HostileJob(spec);
}

// Resubmits the job after cancelling the previous one, so that the runner reaches other jobs too.
void KeepOneOpen(Attacker& attacker, const std::string& what, absl::Duration pause,
                 const v1::CreateJobRequest& request) {
  attacker.Repeat(pause, [&attacker, what, request, cancel = v1::CancelJobRequest()]() mutable {
    if (!cancel.id().empty()) attacker.Call("cancel", attacker.admin(), cancel);
    v1::Job job;
    if (attacker.Call(what, attacker.admin(), request, job)) cancel.set_id(job.id());
  });
}

}  // namespace

void SubmitCostlyJobs(Attacker& attacker) {
  KeepOneOpen(attacker, "recipes", absl::Seconds(8), HugeRecipesJob());
  KeepOneOpen(attacker, "guard", absl::Seconds(8), GuardJob(kGuardedTests));

  // The time travel admits the test that the health check needs.
  const std::vector<v1::CreateJobRequest> small = {
      HostileJob("admission { skip_epicenter: true }"),
      HostileJob("health {}"),
      HostileJob("bisection { fix { revision: 'v2' } }"),
      HostileJob("backfill { since { seconds: 1700000000000 } }"),
      GuardJob(1),
  };
  attacker.Repeat(absl::Seconds(1), [&attacker, small] {
    for (const auto& request : small) attacker.Call("small_job", attacker.admin(), request);
  });
}

}  // namespace faultline::bench
