#include "coordinator/outbox/outbox.h"

#include "coordinator/accounts/tenants.h"
#include "coordinator/archive/retention.h"
#include "coordinator/outbox/dispatcher/lane_scheduler.h"
#include "coordinator/outbox/keys.h"
#include "tests/coordinator/support/rig.h"

namespace faultline::coordinator {
namespace {

using testing::Must;
using testing::Rig;

class OutboxTest : public ::testing::Test {
 protected:
  OutboxTest() { rig_.AddTenant("acme"); }

  bool Add(const std::string& payload, const std::string& key = "a") {
    return Must(rig_.Ask<bool>(
        [&](Batch& batch) { return Enqueue(batch, {"acme", "post", key}, payload); }));
  }

  std::optional<NextDelivery> Peek(absl::Duration clock_step = {}) {
    return Must(
        PeekLane(rig_.store(), keys::Lane("acme", "post", "a"), rig_.now().wall + clock_step));
  }

  NextDelivery Next() { return Peek().value(); }

  void Record(const Delivery& delivery, const DeliveryResult& result, double jitter = 0) {
    rig_.Step({std::bind_front(RecordDeliveryResult, delivery, result, jitter)});
  }

  Rig rig_;
  const Lane lane_ = {"acme", "post", "a"};
};

TEST_F(OutboxTest, KeepsOrderAndAttemptsAcrossARestart) {
  Add("first");
  Add("second");
  Record(Next().delivery, DeliveryResult::Retry("busy"));
  rig_.Restart();
  EXPECT_EQ(Next().delivery.payload, "first");
  EXPECT_EQ(Next().delivery.attempt, 2);

  Record(Next().delivery, DeliveryResult::Done());
  EXPECT_EQ(Next().delivery.payload, "second");
  EXPECT_EQ(Next().delivery.attempt, 1);
  EXPECT_LE(Next().wait, absl::ZeroDuration());
  Record(Next().delivery, DeliveryResult::GiveUp("gone"));
  EXPECT_FALSE(Peek());
}

TEST_F(OutboxTest, BacksOffUpToAnHourAndGivesUpAfterThreeDays) {
  Add("x");
  const absl::Time start = rig_.now().wall;
  absl::Duration expected = absl::Seconds(2);
  for (Record(Next().delivery, DeliveryResult::Retry("")); Peek();
       Record(Next().delivery, DeliveryResult::Retry(""))) {
    ASSERT_EQ(Next().wait, expected);
    rig_.Pass(expected);
    expected = std::min(2 * expected, absl::Hours(1));
  }
  EXPECT_EQ(absl::ToInt64Hours(rig_.now().wall - start), 72);
}

TEST_F(OutboxTest, JitterShortensAWaitAndTheReceiverLengthensIt) {
  Add("x");
  Record(Next().delivery, DeliveryResult::Retry(""), 1);
  EXPECT_EQ(Next().wait, absl::Seconds(1));
  Record(Next().delivery, DeliveryResult::Retry("", rig_.now().wall + absl::Hours(2)));
  EXPECT_EQ(Next().wait, absl::Hours(2));
  Record(Next().delivery, DeliveryResult::Retry("", absl::InfiniteFuture()));
  EXPECT_EQ(Next().wait, absl::Hours(24));

  EXPECT_LE(Peek(-absl::Hours(1000)).value().wait, absl::ZeroDuration());
  rig_.Step({[this](Batch& batch) { return RetryLaneNow(batch, lane_); }});
  EXPECT_LE(Next().wait, absl::ZeroDuration());
}

TEST_F(OutboxTest, AFullLaneRefusesMoreAndLeavesRoomForOthers) {
  rig_.Step(std::vector<Event>(
      kMaxEntriesPerLane, [this](Batch& batch) { return Enqueue(batch, lane_, "x").status(); }));
  EXPECT_FALSE(Add("x"));
  EXPECT_TRUE(Add("x", "b"));
  Record(Next().delivery, DeliveryResult::Done());
  EXPECT_TRUE(Add("x"));
}

TEST_F(OutboxTest, AResultForADiscardedEntryChangesNothing) {
  Add("old");
  const Delivery old = Next().delivery;
  rig_.Step({[this](Batch& batch) { return DiscardLane(batch, lane_); }});
  Add("new");
  Record(old, {.record = [](Batch&) { return absl::InternalError("it was recorded"); }});
  EXPECT_EQ(Next().delivery.payload, "new");
}

TEST_F(OutboxTest, WaitsForASuspendedTenantAndIsErasedWithIt) {
  Add("x");
  const Delivery in_progress = Next().delivery;
  Must(rig_.Call(SuspendTenant, rig_.As(kDefaultTenant), "name: 'acme'"));
  EXPECT_FALSE(Peek());

  Must(rig_.Call(MarkTenantDeleted, rig_.As(kDefaultTenant), "name: 'acme'"));
  Must(EraseTenant(rig_.store(), rig_.in_loop(), "acme"));
  Record(in_progress, DeliveryResult::Retry(""));
  for (const auto& [key, value] : rig_.store().records()) {
    EXPECT_TRUE(!Contains(key, "acme") || key == keys::Tenant("acme")) << key;
  }
}

constexpr absl::Time kNow = absl::UnixEpoch();

TEST(LaneSchedulerTest, OneTenantCannotTakeEveryWorker) {
  LaneScheduler lanes(2);
  for (const char* lane : {"l/a/1", "l/a/2", "l/a/3", "l/b/1"}) lanes.Wake(lane);
  EXPECT_EQ(lanes.Take(kNow), "l/a/1");
  EXPECT_EQ(lanes.Take(kNow), "l/b/1");
  EXPECT_EQ(lanes.Take(kNow), "l/a/2");
  EXPECT_EQ(lanes.Take(kNow), std::nullopt);
  lanes.Release("l/a/1", kNow);
  EXPECT_EQ(lanes.Take(kNow), "l/a/3");
}

TEST(LaneSchedulerTest, ALaneHasOneWorkerAndMissesNoWakeUp) {
  LaneScheduler lanes(2);
  lanes.Wake("l/a/1");
  EXPECT_EQ(lanes.Take(kNow), "l/a/1");
  lanes.Wake("l/a/1");
  EXPECT_EQ(lanes.Take(kNow), std::nullopt);
  lanes.Release("l/a/1", absl::InfiniteFuture());
  EXPECT_EQ(lanes.Take(kNow), "l/a/1");

  lanes.Release("l/a/1", kNow + absl::Seconds(1));
  EXPECT_TRUE(lanes.IsIdle(kNow));
  EXPECT_EQ(lanes.Take(kNow + absl::Seconds(1)), "l/a/1");
}

}  // namespace
}  // namespace faultline::coordinator
