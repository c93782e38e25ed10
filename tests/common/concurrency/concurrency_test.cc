#include <atomic>
#include <vector>

#include "absl/synchronization/notification.h"
#include "common/concurrency/budget.h"
#include "common/concurrency/worker_pool.h"
#include "common/overload.h"
#include "tests/support/testing.h"

namespace faultline::testing {
namespace {

TEST(Budget, LimitsAHolderUntilItReleases) {
  const Budget budget({.share = 16, .total = 64, .unit = "seats"});
  Budget::Reservation first = budget.For("a");
  Budget::Reservation second = first.Sibling();
  EXPECT_TRUE(first.Grow(10).ok());
  const absl::Status refusal = second.Grow(7);
  EXPECT_TRUE(IsOverloaded(refusal));
  EXPECT_THAT(MessageOf(refusal), HasSubstr("its limit of 16 seats"));
  EXPECT_TRUE(budget.For("b").Grow(16).ok());

  first = {};
  EXPECT_TRUE(second.Grow(16).ok());
}

TEST(Budget, BusyHoldersLeaveRoomForLightOnes) {
  const Budget budget({.share = 16, .total = 64, .unit = "seats"});
  std::vector<Budget::Reservation> held;
  for (const char* holder : {"a", "b", "c"}) Must(held.emplace_back(budget.For(holder)).Grow(16));
  EXPECT_TRUE(IsOverloaded(budget.For("d").Grow(2)));

  for (int i = 0; i < 16; ++i) Must(held.emplace_back(budget.For(std::to_string(i))).Grow(1));
  EXPECT_TRUE(IsOverloaded(budget.For("d").Grow(1)));
}

TEST(WorkerPool, OneKeyCannotTakeEveryThread) {
  absl::Notification release;
  absl::Notification other_ran;
  std::atomic<int> started = 0;
  {
    WorkerPool pool({.max_threads = 3, .max_threads_per_key = 2});
    for (int i = 0; i < 50; ++i) {
      pool.Run("busy", [&] {
        ++started;
        release.WaitForNotification();
      });
    }
    EXPECT_TRUE(Eventually([&] { return started == 2; }));
    pool.Run("other", [&] { other_ran.Notify(); });
    other_ran.WaitForNotification();
    EXPECT_EQ(started, 2);
    release.Notify();
  }
  EXPECT_EQ(started, 50);
}

TEST(WorkerPool, ServesKeysRoundRobin) {
  absl::Notification release;
  std::string order;
  {
    WorkerPool pool({.max_threads = 1, .max_threads_per_key = 1});
    pool.Run("first", [&] { release.WaitForNotification(); });
    for (const char* key : {"a", "a", "a", "b", "b"})
      pool.Run(key, [&order, key] { order += key; });
    release.Notify();
  }
  EXPECT_EQ(order, "ababa");
}

}  // namespace
}  // namespace faultline::testing
