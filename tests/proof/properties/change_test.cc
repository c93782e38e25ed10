// Properties of guards, health checks and gates, whatever the runs show.
#include <rapidcheck.h>

#include <set>

#include "tests/proof/properties/random_runs.h"
#include "tests/proof/support/memory.h"

namespace faultline::testing {
namespace {

constexpr int kTests = 3;

struct ChangeKind {
  std::string name;
  v1::JobSpec spec;
  // The conclusive verdicts of this kind.
  std::set<v1::Verdict> findings;
};

void PrintTo(const ChangeKind& kind, std::ostream* out) {
  *out << kind.name;
}

v1::TaskResult AnyResult(int roll) {
  switch (roll) {
    case 0:
      return Failed({"test"}, v1::FAILURE_KIND_EXCEPTION);
    case 1:
      return DidNotRun(v1::CAUSE_NOTHING_MATCHED);
    case 2:
      return Passed({"other"});
    case 3:
      return Passed();
    default:
      return Failed();
  }
}

// Simulates tests that may or may not detect a bug or a fault, and that sometimes give a random
// result.
Responder AnyChangeResponder(const v1::JobSpec& spec) {
  const v1::TaskResult change = ChangeAnswer("relevant: true", spec.tests_size(), R"(
    project { switches { name: "a" } switches { name: "b" } }
    new_tests { path: "t.py" name: "one" argv: "one" } new_tests { path: "t.py" name: "two" })");
  return [change, gates = spec.has_gate(), seed = AnyBelow(1000), red = 50 * AnyBelow(3),
          odd = 15 * AnyBelow(3)](const std::string& step, const v1::Task& task) {
    if (task.has_inspect()) return v1::TaskResult(change);
    if (SeededNumber(seed, step, 100) < odd) return AnyResult(SeededNumber(seed + 1, step, 6));
    const v1::RunTask& run = task.run();
    const bool broken = gates ? run.has_fault_switch() : step.find("change") != std::string::npos;
    return broken && SeededNumber(seed, step.substr(0, step.find('/')), 100) < red ? Failed()
                                                                                   : Passed();
  };
}

class AnyCheck : public ::testing::TestWithParam<ChangeKind> {
 protected:
  const v1::JobSpec& spec_ = GetParam().spec;
};

TEST_P(AnyCheck, DoesNotDependOnSlotsOrOrder) {
  CheckProperty([this] {
    const Responder responder =
        AnyBelow(2) == 0 ? AnyChangeResponder(spec_) : WithAnyFaults(AnyChangeResponder(spec_));
    RC_ASSERT(Summary(RunPlanInAnyOrder(spec_, responder)) ==
              Summary(RunPlanToEnd(spec_, responder)));
  });
}

TEST_P(AnyCheck, FindsUnderFaultsOnlyWhatItFindsWithout) {
  const std::set<v1::Verdict>& findings = GetParam().findings;
  std::set<v1::Verdict> seen;
  CheckProperty([&] {
    const Responder responder = AnyChangeResponder(spec_);
    const PlanRun with_faults = RunPlanInAnyOrder(spec_, WithAnyFaults(responder));
    const PlanRun without_faults = RunPlanToEnd(spec_, responder);
    if (std::set{v1::VERDICT_SAFE, v1::VERDICT_PASSED, v1::VERDICT_RECUR}.contains(
            with_faults.verdict)) {
      RC_ASSERT(with_faults.verdict == without_faults.verdict);
    }
    for (int index = 0; index < with_faults.findings.parts_size(); ++index) {
      const v1::Verdict verdict = with_faults.findings.parts(index).verdict();
      if (!findings.contains(verdict)) continue;
      seen.insert(verdict);
      RC_ASSERT(verdict == without_faults.findings.parts(index).verdict());
    }
  });
  EXPECT_THAT(seen, SizeIs(::testing::Ge(2)));
}

INSTANTIATE_TEST_SUITE_P(
    Plans, AnyCheck,
    ::testing::Values(ChangeKind{"Guard",
                                 WithMemory("guard { head: 'change' }", kTests),
                                 {v1::VERDICT_SAFE, v1::VERDICT_RECUR}},
                      ChangeKind{"Health",
                                 WithMemory("health {}", kTests),
                                 {v1::VERDICT_SAFE, v1::VERDICT_FAILED, v1::VERDICT_FLAKY}},
                      ChangeKind{"Gate",
                                 WithMemory("gate { head: 'change' }", 0),
                                 {v1::VERDICT_PASSED, v1::VERDICT_WEAK, v1::VERDICT_FLAKY}}),
    ::testing::PrintToStringParamName());

}  // namespace
}  // namespace faultline::testing
