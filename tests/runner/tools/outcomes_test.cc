// The parameterised test that runs every table of scenarios in this folder.
#include "tests/runner/tools/support/scenario.h"

namespace faultline::testing {

TEST_P(Outcomes, MatchesExpected) {
  const auto [result, output] = RunScenario(GetParam());
  const v1::Symptom& symptom =
      result.failures().empty() ? result.obstacle() : result.failures(0).symptom();

  EXPECT_EQ(Summary(result), GetParam().expected) << symptom.message() << "\n" << output;
  EXPECT_THAT(symptom.message(), HasSubstr(GetParam().expected_message));
  EXPECT_EQ(result.outcome() == v1::OUTCOME_FAILED, !result.failures().empty());
  EXPECT_EQ(result.outcome() == v1::OUTCOME_DID_NOT_RUN, !result.obstacle().message().empty());
}

}  // namespace faultline::testing
