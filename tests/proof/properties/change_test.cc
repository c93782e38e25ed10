// What holds for guards, health checks and gates, whatever the runs show.
#include <rapidcheck.h>

#include <set>

#include "tests/proof/properties/chance.h"
#include "tests/proof/support/memory.h"

namespace faultline::testing {
namespace {

constexpr int kTests = 3;

struct ChangeKind {
  std::string name;
  v1::JobSpec spec;
  // The verdicts that say something of the code or the tests.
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

// Tests that notice a bug on the change or a fault, or do not, and that may do anything at times.
Responder AnyChangeWorld(const v1::JobSpec& spec) {
  const v1::TaskResult change = ChangeAnswer("relevant: true", spec.tests_size(), R"(
    project { switches { name: "a" } switches { name: "b" } }
    new_tests { path: "t.py" name: "one" argv: "one" } new_tests { path: "t.py" name: "two" })");
  return [change, gates = spec.has_gate(), seed = AnyBelow(1000), red = 50 * AnyBelow(3),
          odd = 15 * AnyBelow(3)](const std::string& step, const v1::Task& task) {
    if (task.has_inspect()) return v1::TaskResult(change);
    if (Roll(seed, step, 100) < odd) return AnyResult(Roll(seed + 1, step, 6));
    const v1::RunTask& run = task.run();
    const bool broken = gates ? run.has_fault_switch() : step.find("change") != std::string::npos;
    return broken && Roll(seed, step.substr(0, step.find('/')), 100) < red ? Failed() : Passed();
  };
}

class AnyCheck : public ::testing::TestWithParam<ChangeKind> {
 protected:
  const v1::JobSpec& spec_ = GetParam().spec;
};

TEST_P(AnyCheck, DoesNotDependOnSlotsOrOrder) {
  CheckProperty([this] {
    const Responder world =
        AnyBelow(2) == 0 ? AnyChangeWorld(spec_) : WithAnyFaults(AnyChangeWorld(spec_));
    RC_ASSERT(Summary(PlayInAnyOrder(spec_, world)) == Summary(RunPlanToEnd(spec_, world)));
  });
}

TEST_P(AnyCheck, FindsUnderFaultsOnlyWhatItFindsWithout) {
  const std::set<v1::Verdict>& findings = GetParam().findings;
  std::set<v1::Verdict> seen;
  CheckProperty([&] {
    const Responder world = AnyChangeWorld(spec_);
    const PlanRun troubled = PlayInAnyOrder(spec_, WithAnyFaults(world));
    const PlanRun calm = RunPlanToEnd(spec_, world);
    if (std::set{v1::VERDICT_SAFE, v1::VERDICT_PASSED, v1::VERDICT_RECUR}.contains(
            troubled.verdict)) {
      RC_ASSERT(troubled.verdict == calm.verdict);
    }
    for (int index = 0; index < troubled.findings.parts_size(); ++index) {
      const v1::Verdict verdict = troubled.findings.parts(index).verdict();
      if (!findings.contains(verdict)) continue;
      seen.insert(verdict);
      RC_ASSERT(verdict == calm.findings.parts(index).verdict());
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
