// Properties of every plan that runs a fixed set of trees, whatever the runs show.
#include <rapidcheck.h>

#include <algorithm>
#include <set>

#include "tests/proof/properties/random_runs.h"

namespace faultline::testing {
namespace {

struct Kind {
  std::string name;
  std::string spec;
  v1::Verdict good;
};

void PrintTo(const Kind& kind, std::ostream* out) {
  *out << kind.name;
}

// Returns true if the verdict is conclusive about the test.
bool IsFinding(v1::Verdict verdict) {
  return !std::set{v1::VERDICT_UNSPECIFIED, v1::VERDICT_UNPROVEN,    v1::VERDICT_INCONCLUSIVE,
                   v1::VERDICT_SKIPPED,     v1::VERDICT_DID_NOT_RUN, v1::VERDICT_FAILED}
              .contains(verdict);
}

v1::TaskResult AnswerTo(const v1::InspectTask& question, int count) {
  v1::TaskResult result;
  v1::InspectResult& answer = *result.mutable_inspect();
  switch (question.question_case()) {
    case v1::InspectTask::kDescribeFix:
      result = FixAnswer();
      result.mutable_inspect()->mutable_fix()->mutable_project()->add_test_command("pytest");
      break;
    case v1::InspectTask::kDescribeRevision:
      answer.mutable_revision()->mutable_commit()->set_id("today");
      break;
    case v1::InspectTask::kTryUndo:
      answer.mutable_undo()->add_changed_files("pricing.py");
      if (count == 1) answer.mutable_undo()->add_conflicts("pricing.py");
      break;
    case v1::InspectTask::kListMutants:
      for (int i = 0; i < count; ++i) {
        answer.mutable_mutants()->add_chosen()->mutable_splice()->set_offset(i);
      }
      break;
    default:
      for (int i = 0; i <= count % 3; ++i) {
        v1::ChangedTest& test = *answer.mutable_changed_tests()->add_tests();
        test.set_path("tests/test_pricing.py");
        test.set_name("test_" + std::to_string(i));
        test.add_argv(test.name());
      }
  }
  return result;
}

bool IsBroken(const v1::RunTask& task) {
  return task.tree().commit() == "before" || task.has_fault_switch() ||
         std::ranges::any_of(task.tree().edits(), [](const v1::Edit& edit) {
           return edit.has_undo_fix() || edit.has_splice();
         });
}

v1::TaskResult RandomResult(int roll) {
  switch (roll) {
    case 0:
      return Failed();
    case 1:
      return Failed({"other"}, v1::FAILURE_KIND_EXCEPTION);
    case 2:
      return DidNotRun(v1::CAUSE_IMPORT_ERROR);
    case 3:
      return Passed({"other"});
    default:
      return Passed();
  }
}

// Simulates a test that detects all, some or none of the breaks, and that may be flaky.
Responder AnyResponder() {
  return [seed = AnyBelow(1000), count = 1 + AnyBelow(12), blind = 25 * AnyBelow(5),
          flaky = 10 * AnyBelow(3)](const std::string& step, const v1::Task& task) {
    if (task.has_inspect()) return AnswerTo(task.inspect(), count);
    if (SeededNumber(seed, step, 100) < flaky) return RandomResult(SeededNumber(seed + 1, step, 6));
    const bool notices = SeededNumber(seed, task.ShortDebugString(), 100) >= blind;
    return IsBroken(task.run()) && notices ? Failed() : Passed();
  };
}

class AnyJob : public ::testing::TestWithParam<Kind> {
 protected:
  const v1::JobSpec spec_ = Parse<v1::JobSpec>(GetParam().spec);
};

TEST_P(AnyJob, DoesNotDependOnSlotsOrOrder) {
  CheckProperty([this] {
    const Responder responder = AnyBelow(2) == 0 ? AnyResponder() : WithAnyFaults(AnyResponder());
    RC_ASSERT(Summary(RunPlanInAnyOrder(spec_, responder)) ==
              Summary(RunPlanToEnd(spec_, responder)));
  });
}

TEST_P(AnyJob, FindsUnderFaultsOnlyWhatItFindsWithout) {
  std::set<v1::Verdict> seen;
  CheckProperty([&] {
    const Responder responder = AnyResponder();
    const v1::Verdict with_faults = RunPlanInAnyOrder(spec_, WithAnyFaults(responder)).verdict;
    seen.insert(with_faults);
    if (IsFinding(with_faults)) RC_ASSERT(with_faults == RunPlanToEnd(spec_, responder).verdict);
  });
  EXPECT_THAT(seen, ::testing::Contains(GetParam().good));
}

INSTANTIATE_TEST_SUITE_P(
    Plans, AnyJob,
    ::testing::Values(
        Kind{"TimeTravel", "command { argv: 'pytest' } time_travel { fix { revision: 'fix' } }",
             v1::VERDICT_PROVEN},
        Kind{"ChangedTests", "time_travel { fix { revision: 'fix' } }", v1::VERDICT_PROVEN},
        Kind{"Reproof", "command { argv: 'pytest' } reproof { fix { revision: 'fix' } }",
             v1::VERDICT_STILL_GUARDING},
        Kind{"Mutation", "command { argv: 'pytest' } mutation { fix { revision: 'fix' } }",
             v1::VERDICT_STRONG},
        Kind{"Recipes",
             R"(command { argv: 'pytest' } project {}
                recipes { snapshot { commit: 'today' }
                          recipes { label: 'a' test: 'one' splice { path: 'pricing.py' } }
                          recipes { label: 'b' test: 'one' splice { path: 'tax.py' } }
                          recipes { label: 'c' test: 'two' splice { path: 'tax.py' } } })",
             v1::VERDICT_CAUGHT},
        Kind{"FaultSwitch",
             R"(command { argv: 'pytest' }
                fault { fault_switch { name: 'slow' env { key: 'SLOW' value: '1' } } })",
             v1::VERDICT_PASSED}),
    ::testing::PrintToStringParamName());

}  // namespace
}  // namespace faultline::testing
