#include "tests/bench/fleet/workload.h"

#include <fmt/core.h>

#include "common/capabilities.h"
#include "tests/support/testing.h"

namespace faultline::bench {
namespace {

using testing::Parse;

constexpr std::string_view kFix = "a1a9f9ba3c5d4e6f708192a3b4c5d6e7f8091a2b";
constexpr std::string_view kBefore = "6addaa8d9e0f1a2b3c4d5e6f708192a3b4c5d6e7";

v1::TaskResult Resolved() {
  return Parse<v1::TaskResult>(fmt::format(
      R"(inspect {{ fix {{
        commit {{ id: "{0}" parents: "{1}" subject: "Ship orders of exactly 100 free" }}
        before {{ id: "{1}" subject: "Add free shipping" }}
        test_files: "tests/test_pricing.py"
        source_files: "pricing.py"
      }} }})",
      kFix, kBefore));
}

v1::TaskResult Ran(const std::string& outcome) {
  return Parse<v1::TaskResult>("run {" + outcome + R"(
    evidence: EVIDENCE_REPORT
    tool: "pytest"
    tree: "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
    duration { nanos: 350000000 }
    cpu_time { nanos: 300000000 }
    peak_memory_bytes: 40000000
    enforcement: ENFORCEMENT_CGROUP_V2
  })");
}

const v1::TaskResult& AnswerTo(const v1::Task& task) {
  static const v1::TaskResult resolved = Resolved();
  static const v1::TaskResult green = Ran(R"(
    outcome: OUTCOME_PASSED
    exit_code: 0
    passed_cases: "tests/test_pricing.py::test_free_from_100")");
  static const v1::TaskResult red = Ran(R"(
    outcome: OUTCOME_FAILED
    exit_code: 1
    failures {
      case_id: "tests/test_pricing.py::test_free_from_100"
      kind: FAILURE_KIND_ASSERTION
      symptom { type: "AssertionError" message: "assert 8 == 0" }
    })");
  if (task.has_inspect()) return resolved;
  return task.run().tree().commit() == kBefore ? red : green;
}

v1::CreateJobRequest JobAbout(const std::string& question) {
  return Parse<v1::CreateJobRequest>("spec {" + question + R"(
    repository { url: "https://git.example.com/shop/app.git" }
    command { argv: "pytest" argv: "tests/test_pricing.py" }
  })");
}

}  // namespace

v1::CreateJobRequest TimeTravel() {
  return JobAbout(fmt::format("time_travel {{ fix {{ revision: '{}' }} }}", kFix));
}

v1::CreateJobRequest WeeklyReproof() {
  return JobAbout(
      fmt::format("priority: PRIORITY_WEEKLY reproof {{ fix {{ revision: '{}' }} }}", kFix));
}

v1::RunnerProfile Profile(int slots) {
  v1::RunnerProfile profile;
  profile.set_slots(slots);
  for (const std::string& known : KnownCapabilities()) profile.add_capabilities(known);
  return profile;
}

v1::RunnerProfile InspectOnlyProfile(int slots) {
  v1::RunnerProfile profile;
  profile.set_slots(slots);
  for (const std::string& known : KnownCapabilities()) {
    if (known != "faultline.v1.Task.run") profile.add_capabilities(known);
  }
  return profile;
}

void Complete(const v1::Grant& grant, v1::ExchangeRequest& request) {
  v1::Completion& completion = *request.add_completions();
  *completion.mutable_lease() = grant.lease();
  *completion.mutable_result() = AnswerTo(grant.task());
  completion.mutable_sandbox_time()->set_nanos(400'000'000);
}

}  // namespace faultline::bench
