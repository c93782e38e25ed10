#include "coordinator/loop/fair_queue.h"

#include "coordinator/store/keys.h"
#include "tests/support/testing.h"

namespace faultline::testing {
namespace {

class FairQueue : public ::testing::Test {
 protected:
  void Push(const std::string& tenant) { queue_.Push(tenant, nullptr, now_); }

  std::vector<std::string> Served() {
    std::vector<std::string> tenants;
    for (const auto& lane : queue_.Take(now_)) tenants.push_back(lane.tenant);
    return tenants;
  }

  // The fraction of a minute for which a tenant that always has work keeps the loop busy.
  double ShareOfABusyTenant(absl::Duration turn) {
    const absl::Time end = now_ + absl::Minutes(1);
    absl::Duration busy;
    while (now_ < end) {
      Push("quiet");
      Served();
      Push("busy");
      now_ = std::max(now_, queue_.NextTime());
      EXPECT_THAT(Served(), ElementsAre("busy"));
      now_ += turn;
      busy += turn;
      queue_.Charge("busy", turn, now_);
    }
    return absl::FDivDuration(busy, absl::Minutes(1));
  }

  coordinator::FairQueue queue_;
  absl::Time now_ = absl::UnixEpoch();
};

TEST_F(FairQueue, ATenantThatIsAloneNeverWaits) {
  for (int turn = 0; turn < 10; ++turn) {
    Push("busy");
    EXPECT_THAT(Served(), ElementsAre("busy"));
    queue_.Charge("busy", absl::Seconds(1), now_);
  }
}

TEST_F(FairQueue, ShortTurnsGetAQuarterOfTheTime) {
  EXPECT_NEAR(ShareOfABusyTenant(absl::Microseconds(900)), 0.25, 0.02);
}

TEST_F(FairQueue, LongTurnsGetFarLess) {
  EXPECT_LT(ShareOfABusyTenant(absl::Milliseconds(10)), 0.02);
}

TEST_F(FairQueue, WhileOneWaitsTheOthersAreServed) {
  for (const char* tenant : {"quiet", "busy"}) Push(tenant);
  Served();
  for (const std::string& tenant :
       {std::string("busy"), std::string(), coordinator::kHostedOwner}) {
    queue_.Charge(tenant, absl::Hours(1), now_);
    Push(tenant);
  }
  Push("quiet");

  EXPECT_THAT(Served(), UnorderedElementsAre("", coordinator::kHostedOwner, "quiet"));
  EXPECT_EQ(queue_.NextTime(), now_ + absl::Seconds(2)) << "the wait is far less than a lease";
}

TEST_F(FairQueue, ABacklogOfLongTurnsIsServedWellWithinALease) {
  constexpr absl::Duration kTurn = absl::Milliseconds(25);
  const absl::Time start = now_;
  Push("quiet");
  Served();
  for (int event = 0; event < 50; ++event) Push("busy");

  while (queue_.NextTime() != absl::InfiniteFuture()) {
    now_ = std::max(now_, queue_.NextTime());
    coordinator::FairQueue::Lane lane = queue_.Take(now_).at(0);
    lane.events.pop_front();
    now_ += kTurn;
    queue_.Charge("busy", kTurn, now_);
    queue_.PutBack(std::move(lane));
    Push("quiet");
    ASSERT_THAT(queue_.Take(absl::InfinitePast()), SizeIs(1));
  }

  EXPECT_LT(now_ - start, absl::Seconds(10));
}

TEST_F(FairQueue, EventsThatArePutBackStayInFront) {
  const auto first = [](coordinator::Turn&) { return absl::OkStatus(); };
  queue_.Push("shop", first, now_);
  std::vector<coordinator::FairQueue::Lane> taken = queue_.Take(now_);
  queue_.Push("shop", nullptr, now_);

  queue_.PutBack(std::move(taken.at(0)));

  const auto events = queue_.Take(now_).at(0).events;
  ASSERT_THAT(events, SizeIs(2));
  EXPECT_NE(events[0].event, nullptr);
  EXPECT_EQ(events[1].event, nullptr);
}

}  // namespace
}  // namespace faultline::testing
