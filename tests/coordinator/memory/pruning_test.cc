// The feed, checks and tokens do not grow without end.
#include "coordinator/accounts/tokens.h"
#include "coordinator/accounts/users.h"
#include "coordinator/memory/checks.h"
#include "coordinator/memory/keys.h"
#include "tests/coordinator/memory/memory_rig.h"

namespace faultline::testing {
namespace {

constexpr absl::Duration kOneDay = absl::Hours(24);

class Pruning : public MemoryRig {
 protected:
  int CountStored(const std::string& prefix) {
    return static_cast<int>(std::ranges::count_if(rig_.store().records(), [&](const auto& record) {
      return record.first.starts_with(prefix);
    }));
  }

  void Guard(char head) {
    Must(rig_.Ask<v1::Checks>([&](Batch& batch, JobControl& jobs) {
      return coordinator::StartPullRequestChecks(rig_.As(kDefaultTenant), kShop, 7, kMain,
                                                 CommitId(head), batch, jobs);
    }));
    Work();
  }
};

TEST_F(Pruning, TheFeedLosesItsOldEventsAndKeepsCounting) {
  const std::string feed = coordinator::keys::Feed(kDefaultTenant);
  Remember('1');
  const int old = CountStored(feed);
  rig_.StepWallClock(60 * kOneDay);
  Remember('2');
  const int all = CountStored(feed);

  Must(rig_.SweepAfter(29 * kOneDay));
  EXPECT_EQ(CountStored(feed), all);
  Must(rig_.SweepAfter(31 * kOneDay));
  EXPECT_GT(old, 0);
  EXPECT_EQ(CountStored(feed), all - old);
}

TEST_F(Pruning, ChecksGoWithTheirJobsUnlessTheyWereWaived) {
  const std::string checks = coordinator::keys::AllChecks(kDefaultTenant);
  Remember();
  Guard('b');
  Guard('c');
  Must(Call(coordinator::OverrideGuard,
            fmt::format("{} commit: '{}' reason: 'known'", Shop("repository"), CommitId('c'))));

  Must(rig_.SweepAfter(89 * kOneDay));
  EXPECT_EQ(CountStored(checks), 2);
  Must(rig_.SweepAfter(91 * kOneDay));
  EXPECT_EQ(CountStored(checks), 1);
  EXPECT_TRUE(Must(coordinator::ReadChecks(rig_.store(), kDefaultTenant, kShop, CommitId('c')))
                  .guard()
                  .has_waiver());
}

TEST_F(Pruning, ATokenGoesAWeekAfterItExpired) {
  const std::string tokens = coordinator::keys::Token(kDefaultTenant);
  Must(Call(coordinator::SetUser, "user { name: 'ada' role: ROLE_MEMBER }"));
  Must(Call(coordinator::CreateToken, "user: 'ada' lifetime { seconds: 86400 }"));
  Must(Call(coordinator::CreateToken, "user: 'ada' lifetime { seconds: 8640000 }"));

  Must(rig_.SweepAfter(7 * kOneDay));
  EXPECT_EQ(CountStored(tokens), 2);
  Must(rig_.SweepAfter(9 * kOneDay));
  EXPECT_EQ(CountStored(tokens), 1);
}

TEST_F(Pruning, ADamagedJobStopsNothing) {
  rig_.AddTenant("other");
  for (const std::string& tenant : {kDefaultTenant, kDefaultTenant, std::string("other")}) {
    const std::string id = Must(rig_.Submit(tenant)).id();
    rig_.Step({[&](Batch& batch, JobControl& jobs) {
      return jobs.Cancel(batch, *Must(batch.Job(coordinator::ParseJobId(tenant, id))), "");
    }});
  }
  Must(rig_.store().Commit({{coordinator::keys::Job({kDefaultTenant, 1}), "\xff not a record"}},
                           coordinator::Durability::kSynced));

  Must(rig_.SweepAfter(91 * kOneDay));

  EXPECT_EQ(CountStored("job/"), 1);
}

}  // namespace
}  // namespace faultline::testing
