// Runners that differ in what they can read, and the limits on what they declare.

#include "coordinator/accounts/runners.h"
#include "coordinator/api/validation.h"
#include "tests/coordinator/support/rig.h"

namespace faultline::testing {
namespace {

class Declining : public ::testing::Test {
 protected:
  FakeRunner& RunnerOf(const std::string& prefix, bool hosted = false) {
    return rig_.AddRunner({.hosted = hosted, .profile = "repositories: '" + prefix + "'"});
  }

  void Submit(const std::string& url, const std::string& more = "") {
    Must(rig_.Submit(kDefaultTenant,
                     fmt::format("spec {{ repository {{ url: '{}' }} {} }}", url, more)));
  }

  // Ends the runner's only lease. `more` is a Completion in text format.
  static void Decline(FakeRunner& runner,
                      const std::string& more = "decline { reason: 'No key.' }") {
    ASSERT_THAT(runner.held(), SizeIs(1));
    runner.Complete(Parse<v1::Completion>(more));
  }

  Rig rig_{{.max_attempts = 1}};
};

TEST_F(Declining, ATaskGoesOnlyToARunnerThatDeclaresItsRepository) {
  FakeRunner& neighbour = RunnerOf("https://host/sho");
  FakeRunner& folder = RunnerOf("/");
  FakeRunner& other_tenant = RunnerOf("https://host/{tenant}", /*hosted=*/true);
  Submit("https://HOST/shop/app.git");
  EXPECT_THAT(rig_.WhyWaiting("1"), HasSubstr("may read https://HOST/shop/app.git"));

  FinishAllTasks(RunnerOf("https://host/shop/"));
  EXPECT_EQ(rig_.Job("1").verdict(), v1::VERDICT_PROVEN);
  for (const FakeRunner* runner : {&neighbour, &folder, &other_tenant}) {
    EXPECT_THAT(runner->held(), IsEmpty());
  }
  Submit("https://host/default/app");
  EXPECT_THAT(other_tenant.held(), SizeIs(1));
}

TEST_F(Declining, AHostedRunnersPrefixMayHaveTheTenantInItsHost) {
  FakeRunner& runner = RunnerOf("https://{tenant}.host/git", /*hosted=*/true);
  Submit("https://other.host/git/app");
  EXPECT_THAT(runner.held(), IsEmpty());
  Submit("https://default.host/git/app");
  EXPECT_THAT(runner.held(), SizeIs(1));
}

TEST_F(Declining, ARepositoryThatNoRunnerMayReadIsRefusedAfterHalfALease) {
  FakeRunner& runner = RunnerOf("https://host/shop");
  Submit("https://host/shpo");
  Submit("https://host/shpo", "priority: PRIORITY_WEEKLY");
  rig_.Pass(kLease / 2 - absl::Seconds(1));
  runner.Exchange();
  EXPECT_EQ(rig_.Job("1").state(), v1::JOB_STATE_OPEN);
  rig_.Pass(absl::Seconds(1));
  EXPECT_EQ(rig_.Job("1").state(), v1::JOB_STATE_REFUSED);
  EXPECT_THAT(rig_.Job("1").reason(), AllOf(HasSubstr("host/shpo"), HasSubstr("--allow-repo")));
  EXPECT_EQ(rig_.Job("2").state(), v1::JOB_STATE_OPEN);
}

TEST_F(Declining, AJobWaitsForTheRightRunnerWhileThatIsDrained) {
  RunnerOf("https://host/other");
  const std::string id = RunnerOf("https://host/shop").id();
  Must(rig_.Call(coordinator::DrainRunner, rig_.As(kDefaultTenant), "id: '" + id + "'"));
  Submit("https://host/shop");
  rig_.Pass(kLease / 2);
  EXPECT_THAT(rig_.WhyWaiting("1"), HasSubstr("draining"));
}

TEST_F(Declining, APathUnderNoRunnersFolderIsTriedInCaseItIsALink) {
  FakeRunner& remote = RunnerOf("https://host");
  FakeRunner& local = RunnerOf("/srv/git");
  Submit("/home/link");
  EXPECT_THAT(remote.held(), IsEmpty());
  FinishAllTasks(local);
  EXPECT_EQ(rig_.Job("1").verdict(), v1::VERDICT_PROVEN);
}

TEST_F(Declining, ADeclinedRunCostsNoRetryAndWaitsForAnotherRunner) {
  FakeRunner& first = RunnerOf("/srv");
  Submit("/srv/shop");
  first.Finish(FixAnswer());
  while (!first.held().empty()) Decline(first);
  rig_.Restart();
  first.Exchange();
  rig_.Pass(kLease / 2);
  EXPECT_THAT(first.held(), IsEmpty());
  EXPECT_THAT(rig_.WhyWaiting("1"), ::testing::EndsWith(first.id() + " said: No key"));
  EXPECT_EQ(rig_.Records("1").tasks.at(1).attempts(0).ending(), v1::ATTEMPT_ENDING_DECLINED);

  FinishAllTasks(RunnerOf("/srv"));
  EXPECT_EQ(rig_.Job("1").verdict(), v1::VERDICT_PROVEN);
}

TEST_F(Declining, OneDeclineCanStandForAllRunnersWithTheSameRepositories) {
  FakeRunner& first = RunnerOf("/srv");
  Submit("/srv/shop");
  Decline(first, "decline { reason: 'Not the submodule.' scope: SCOPE_SAME_REPOSITORIES }");
  EXPECT_THAT(RunnerOf("/srv").held(), IsEmpty());
  rig_.Pass(kLease / 2);
  EXPECT_EQ(rig_.Job("1").state(), v1::JOB_STATE_REFUSED);
  EXPECT_THAT(rig_.Job("1").reason(), ::testing::EndsWith("Not the submodule."));
}

TEST_F(Declining, AResultThatComesWithADeclineStandsOnlyIfNoRunnerIsLeft) {
  FakeRunner& first = RunnerOf("/srv");
  Submit("/srv/shop");
  FakeRunner& second = RunnerOf("/srv");
  Decline(first, "decline {} result { refusal: 'first' }");
  Decline(second, "decline {} result { refusal: 'second' }");
  EXPECT_EQ(rig_.Job("1").reason(), "second");
}

TEST_F(Declining, ATaskFindsItsRunnerAmongManyIdleOnesAndManyOtherNeeds) {
  for (int i = 0; i < 100; ++i) RunnerOf("https://host/other");
  FakeRunner& runner = RunnerOf("https://host/shop");
  for (int i = 0; i < 100; ++i) Submit(fmt::format("https://host/{}", i));
  Submit("https://host/shop");
  rig_.Pass(absl::Seconds(1));
  EXPECT_THAT(runner.held(), SizeIs(1));
}

TEST_F(Declining, ARunnersSessionsAreBoundedAndEndedOnesMakeRoom) {
  Caller caller = rig_.As(kDefaultTenant);
  caller.token.set_runner(RunnerOf("/srv").id());
  int sessions = 0;
  const auto connect = [&](bool leaving) {
    auto request = Parse<v1::ExchangeRequest>("sequence: 1");
    request.set_session_id(std::to_string(++sessions));
    request.set_draining(leaving);
    absl::Status status;
    rig_.Step({[&](Batch& batch, RunnerControl& runners) {
      return runners.Exchange(batch, caller, request,
                              [&](const auto& reply) { status = reply.status(); });
    }});
    return status;
  };
  for (int i = 0; i < 300; ++i) ASSERT_TRUE(connect(/*leaving=*/true).ok());
  for (int i = 1; i < 256; ++i) ASSERT_TRUE(connect(/*leaving=*/false).ok());
  EXPECT_TRUE(IsError(connect(/*leaving=*/false), absl::StatusCode::kResourceExhausted, "256"));
}

TEST(ExchangeLimits, WhatARunnerDeclaresAndListsIsBounded) {
  const auto validate = [](const std::string& part, int times, bool in_profile) {
    std::string text;
    for (int i = 0; i < times; ++i) text += part + " ";
    if (in_profile) text = "profile { slots: 1 " + text + "}";
    return coordinator::Validate(Parse<v1::ExchangeRequest>("session_id: 's' sequence: 1 " + text));
  };
  const std::string long_text = "'" + std::string(1001, 'x') + "'";
  EXPECT_TRUE(validate("repositories: '/a' capabilities: 'fixture:a'", 256, true).ok());
  EXPECT_TRUE(IsBadInput(validate("repositories: '/a'", 257, true), "256"));
  EXPECT_TRUE(IsBadInput(validate("capabilities: 'fixture:a'", 257, true), "256"));
  EXPECT_TRUE(IsBadInput(validate("capabilities: 'a'", 2049, true), "2048"));
  EXPECT_TRUE(IsBadInput(validate("repositories: " + long_text, 17, true), "16 KiB"));
  EXPECT_TRUE(IsBadInput(validate("running {}", 4097, false), "4096"));
  EXPECT_TRUE(IsBadInput(validate("running { tenant: " + long_text + " }", 1, false), "256"));
  EXPECT_TRUE(IsBadInput(
      validate("completions { decline { reason: " + long_text + " } }", 1, false), "1000"));
}

}  // namespace
}  // namespace faultline::testing
