// Which runner gets which task, and what a job says while it waits.

#include "common/capabilities.h"
#include "coordinator/accounts/runners.h"
#include "coordinator/accounts/tenants.h"
#include "coordinator/core/repository_name.h"
#include "tests/coordinator/support/rig.h"

namespace faultline::testing {
namespace {

class Routing : public ::testing::Test {
 protected:
  Routing() { rig_.AddTenant("shop"); }

  void Submit(const std::string& spec = "") { Must(rig_.Submit("shop", "spec {" + spec + "}")); }
  std::string WhyWaiting() { return rig_.WhyWaiting("1", "shop"); }

  Rig rig_;
};

TEST_F(Routing, ASelfHostedRunnerGetsOnlyItsTenantsTasks) {
  Submit();
  EXPECT_THAT(rig_.AddRunner({.tenant = kDefaultTenant}).held(), IsEmpty());
  EXPECT_EQ(WhyWaiting(), "no runner is connected");
  EXPECT_THAT(rig_.AddRunner({.tenant = "shop"}).held(), SizeIs(1));
  EXPECT_EQ(WhyWaiting(), "");
}

TEST_F(Routing, PoolsAndLabelsMustMatch) {
  Submit("pool: 'gpu' labels: ['cuda', 'arm']");
  rig_.AddRunner({.hosted = true, .profile = "labels: ['arm', 'cuda']"});
  EXPECT_THAT(WhyWaiting(), HasSubstr("pool gpu"));
  rig_.AddRunner({.hosted = true, .pool = "gpu", .profile = "labels: 'cuda'"});
  EXPECT_THAT(WhyWaiting(), HasSubstr("labelled arm and cuda"));
  EXPECT_THAT(
      rig_.AddRunner({.hosted = true, .pool = "gpu", .profile = "labels: ['x', 'cuda', 'arm']"})
          .held(),
      SizeIs(1));
}

TEST_F(Routing, ARunnerGetsNoTaskThatItDoesNotFullyUnderstand) {
  Submit();
  EXPECT_THAT(
      rig_.AddRunner({.hosted = true, .profile = "capabilities: 'faultline.v1.Task.inspect'"})
          .held(),
      IsEmpty());
  EXPECT_THAT(WhyWaiting(), HasSubstr("too old"));
}

TEST_F(Routing, ARunnerOfOtherRulesGetsNoTask) {
  Submit();
  std::string profile;
  for (const std::string& name : KnownCapabilities()) {
    if (name != RulesCapability()) profile += fmt::format("capabilities: '{}' ", name);
  }
  EXPECT_THAT(rig_.AddRunner({.hosted = true, .profile = profile}).held(), IsEmpty());
  EXPECT_THAT(WhyWaiting(), HasSubstr("too old"));
}

TEST_F(Routing, ARunWaitsForItsToolchain) {
  Submit();
  v1::TaskResult fix = FixAnswer();
  fix.mutable_inspect()->mutable_fix()->mutable_project()->set_toolchain("node22");
  rig_.AddRunner({.hosted = true}).Finish(fix);
  EXPECT_THAT(WhyWaiting(), HasSubstr("toolchain node22"));
}

TEST_F(Routing, ADedicatedRunnerTakesOnlyJobsThatNameIt) {
  FakeRunner& runner = rig_.AddRunner({.tenant = "shop", .profile = "dedicated: true"});
  Submit();
  EXPECT_THAT(runner.held(), IsEmpty());
  Submit("session_id: 'session-" + runner.id() + "'");
  EXPECT_EQ(runner.held().at(0).lease().job_id(), "2");
}

TEST_F(Routing, APinTakesARepositoryOffHostedRunnersAtOnce) {
  FakeRunner& hosted = rig_.AddRunner({.hosted = true});
  Submit();
  hosted.Exchange();
  ASSERT_THAT(hosted.held(), SizeIs(1));

  Must(rig_.Call(coordinator::PinRepository, rig_.As("shop"), "url: 'git@git.example.com:Shop'"));
  rig_.Restart();
  Submit();
  hosted.Exchange();
  EXPECT_THAT(hosted.held(), IsEmpty());
  EXPECT_THAT(WhyWaiting(), HasSubstr("pinned"));
  EXPECT_THAT(rig_.AddRunner({.tenant = "shop", .slots = 2}).held(), SizeIs(2));
}

TEST_F(Routing, APinThatIsNoAddressIsRefusedAndNotStored) {
  for (const std::string url : {"https://bob:pa#ss@host/shop", "ssh://git@host:shop"}) {
    const absl::Status status =
        rig_.Call(coordinator::PinRepository, rig_.As("shop"), "url: '" + url + "'").status();
    EXPECT_TRUE(IsBadInput(status, "valid")) << url;
  }
  for (const auto& [key, value] : rig_.store().records())
    EXPECT_THAT(value, Not(HasSubstr("pa#ss")));
}

TEST_F(Routing, APinCoversEverySpellingAndNoNeighbour) {
  const auto tenant = Parse<v1::Tenant>("pinned_repositories: ['host/shop/app', '/srv/git']");
  for (const char* url :
       {"https://HOST/shop/app.git/", "ssh://git@host:22/shop/app", "host:shop/app",
        "https://host//shop/x/../app", "file:///srv/git/a", "/srv/git/a/.git"}) {
    EXPECT_TRUE(coordinator::IsPinned(tenant, url)) << url;
  }
  for (const char* url : {"https://host/shop/app2", "https://other/shop/app", "/srv/github", ""}) {
    EXPECT_FALSE(coordinator::IsPinned(tenant, url)) << url;
  }
}

TEST_F(Routing, TheRunnerThatHoldsTheRepositoryIsPreferred) {
  FakeRunner& one = rig_.AddRunner({.hosted = true, .profile = "labels: 'one'"});
  FakeRunner& two = rig_.AddRunner({.hosted = true, .profile = "labels: 'two'"});
  Submit("labels: 'one' repository { url: '/a' }");
  Submit("labels: 'two' repository { url: '/b' }");
  FinishAllTasks(one);
  FinishAllTasks(two);

  for (const auto& [url, runner] : {std::pair("/a", &one), std::pair("/b", &two)}) {
    Submit(fmt::format("repository {{ url: '{}' }}", url));
    ASSERT_THAT(runner->held(), SizeIs(1));
    runner->Finish(Parse<v1::TaskResult>("refusal: 'enough'"));
  }
}

TEST_F(Routing, ADrainedOrUnhealthyRunnerGetsNoWorkUntilThatEnds) {
  FakeRunner& runner = rig_.AddRunner({.tenant = "shop"});
  const std::string id = "id: '" + runner.id() + "'";
  Must(rig_.Call(coordinator::DrainRunner, rig_.As("shop"), id));
  rig_.Restart();
  Submit();
  runner.Exchange();
  EXPECT_THAT(WhyWaiting(), HasSubstr("draining or unhealthy"));

  runner.extras.set_problem("the disk is full");
  runner.Exchange();
  const v1::Runner resumed =
      Must(rig_.Call(coordinator::DrainRunner, rig_.As("shop"), id + " resume: true"));
  EXPECT_EQ(resumed.state(), v1::Runner::STATE_SET_ASIDE);
  EXPECT_THAT(runner.held(), IsEmpty());

  runner.extras.clear_problem();
  runner.Exchange();
  EXPECT_THAT(runner.held(), SizeIs(1));
}

TEST_F(Routing, AJobThatNoRunnerTakesEndsAtTheQueueDeadline) {
  Submit("pool: 'gpu'");
  rig_.Pass(absl::Hours(6) - absl::Seconds(1));
  EXPECT_EQ(rig_.Job("1", "shop").state(), v1::JOB_STATE_OPEN);
  rig_.Pass(absl::Seconds(1));
  EXPECT_EQ(rig_.Job("1", "shop").state(), v1::JOB_STATE_ABORTED);
  EXPECT_THAT(rig_.Job("1", "shop").reason(), HasSubstr("no runner is connected"));
}

TEST_F(Routing, ARaisedLimitReachesWaitingRunners) {
  const auto limit = [&](int tasks) {
    Must(rig_.Call(coordinator::UpdateTenant, rig_.As(kDefaultTenant),
                   fmt::format("name: 'shop' limits {{ max_running: {} }}", tasks)));
  };
  limit(1);
  Submit();
  Submit();
  FakeRunner& runner = rig_.AddRunner({.hosted = true, .slots = 4});
  EXPECT_THAT(runner.held(), SizeIs(1));
  EXPECT_THAT(rig_.WhyWaiting("2", "shop"), HasSubstr("limit of 1 running task"));
  limit(0);
  EXPECT_THAT(runner.held(), SizeIs(2));
}

}  // namespace
}  // namespace faultline::testing
