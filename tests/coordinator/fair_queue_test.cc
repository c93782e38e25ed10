#include "coordinator/loop/fair_queue.h"

#include "coordinator/store/keys.h"
#include "tests/support/testing.h"

namespace faultline::testing {
namespace {

class FairQueue : public ::testing::Test {
 protected:
  void Push(const std::string& tenant) { queue_.Push(tenant, {}, now_); }

  std::vector<std::string> Served() {
    std::vector<std::string> tenants;
    for (const auto& lane : queue_.Take(now_)) tenants.push_back(lane.tenant);
    return tenants;
  }

  // Returns the fraction of a minute that a tenant with endless work gets, if each step takes
  // `step`.
  double ShareOfABusyTenant(absl::Duration step) {
    const absl::Time end = now_ + absl::Minutes(1);
    absl::Duration busy;
    while (now_ < end) {
      Push("quiet");
      Served();
      Push("busy");
      now_ = std::max(now_, queue_.NextTime());
      EXPECT_THAT(Served(), ElementsAre("busy"));
      now_ += step;
      busy += step;
      queue_.Charge("busy", step, now_);
    }
    return absl::FDivDuration(busy, absl::Minutes(1));
  }

  coordinator::FairQueue queue_;
  absl::Time now_ = absl::UnixEpoch();
};

TEST_F(FairQueue, ATenantThatIsAloneNeverWaits) {
  for (int step = 0; step < 10; ++step) {
    Push("busy");
    EXPECT_THAT(Served(), ElementsAre("busy"));
    queue_.Charge("busy", absl::Seconds(1), now_);
  }
}

TEST_F(FairQueue, ShortStepsGetAQuarterOfTheTime) {
  EXPECT_NEAR(ShareOfABusyTenant(absl::Microseconds(900)), 0.25, 0.02);
}

TEST_F(FairQueue, LongStepsGetFarLess) {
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

TEST_F(FairQueue, ABacklogOfLongStepsIsServedWellWithinALease) {
  constexpr absl::Duration kStep = absl::Milliseconds(25);
  const absl::Time start = now_;
  Push("quiet");
  Served();
  for (int event = 0; event < 50; ++event) Push("busy");

  while (queue_.NextTime() != absl::InfiniteFuture()) {
    now_ = std::max(now_, queue_.NextTime());
    coordinator::FairQueue::TenantEvents lane = queue_.Take(now_).at(0);
    lane.events.pop_front();
    now_ += kStep;
    queue_.Charge("busy", kStep, now_);
    queue_.PutBack(std::move(lane));
    Push("quiet");
    ASSERT_THAT(queue_.Take(absl::InfinitePast()), SizeIs(1));
  }

  EXPECT_LT(now_ - start, absl::Seconds(10));
}

TEST_F(FairQueue, EventsThatArePutBackStayInFront) {
  const auto first = [](coordinator::Batch&) { return absl::OkStatus(); };
  queue_.Push("shop", first, now_);
  std::vector<coordinator::FairQueue::TenantEvents> taken = queue_.Take(now_);
  queue_.Push("shop", {}, now_);

  queue_.PutBack(std::move(taken.at(0)));

  const auto events = queue_.Take(now_).at(0).events;
  ASSERT_THAT(events, SizeIs(2));
  EXPECT_NE(std::get<coordinator::RecordEvent>(events[0].event), nullptr);
  EXPECT_EQ(std::get<coordinator::RecordEvent>(events[1].event), nullptr);
}

}  // namespace
}  // namespace faultline::testing
