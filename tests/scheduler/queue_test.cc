#include "scheduler/queue.h"

#include "scheduler/rate_limiter.h"
#include "tests/support/testing.h"

namespace faultline::testing {
namespace {

using scheduler::Priority;

class Queue : public ::testing::Test {
 protected:
  void Add(const std::string& tenant, uint64_t job, uint32_t tasks = 1,
           Priority priority = Priority::kInteractive) {
    for (uint32_t number = 1; number <= tasks; ++number) {
      queue_.Add({tenant, job, number}, {.priority = priority});
    }
  }

  // Takes the next tasks, marks them as running, and returns their tenants and jobs.
  std::string Start(int tasks, Priority priority = Priority::kInteractive) {
    std::string order;
    for (int i = 0; i < tasks; ++i) {
      const auto task = queue_.Take({.runner = "hosted"});
      order += task ? fmt::format("{}{} ", task->tenant, task->job) : "- ";
      if (task) queue_.Started(task->tenant, priority);
    }
    return order;
  }

  scheduler::Queue queue_;
};

TEST_F(Queue, ALongBacklogGetsNoMoreThanItsShare) {
  Add("a", 1, 100);
  EXPECT_EQ(Start(2), "a1 a1 ");
  Add("b", 1, 3);
  EXPECT_EQ(Start(6), "b1 b1 a1 b1 a1 a1 ");
}

TEST_F(Queue, TenantsThatTieTakeTurns) {
  Add("a", 1, 2);
  Add("b", 1, 2);
  for (const char* tenant : {"a", "b", "a", "b"}) {
    EXPECT_EQ(queue_.Take({.runner = "hosted"})->tenant, tenant);
  }
}

TEST_F(Queue, WithinATenantItGoesByPriorityAndThenByAge) {
  Add("a", 1, 1, Priority::kWeekly);
  Add("a", 3);
  Add("a", 2);
  Add("a", 4, 1, Priority::kGuard);
  EXPECT_EQ(Start(5), "a4 a2 a3 a1 - ");
}

TEST_F(Queue, InteractiveWorkGoesBeforeOtherTenantsWeeklyWork) {
  Add("a", 1, 5, Priority::kWeekly);
  Add("b", 1, 2);
  EXPECT_EQ(Start(3), "b1 b1 a1 ");
}

TEST_F(Queue, WeeklyWorkGainsNothingFromATaskThatNoRunnerMeets) {
  queue_.Add({"a", 1, 1}, {.pool = "gpu"});
  Add("a", 2, 5, Priority::kWeekly);
  Add("b", 1, 2);
  EXPECT_EQ(Start(3), "b1 b1 a2 ");
}

TEST_F(Queue, WorkOnATenantsOwnRunnersCostsItNoShareOfTheHostedOnes) {
  for (int i = 0; i < 50; ++i) queue_.Started("a", Priority::kInteractive, /*hosted=*/false);
  Add("a", 1, 5);
  Add("b", 1, 5);
  EXPECT_EQ(Start(4), "a1 b1 a1 b1 ");
}

TEST_F(Queue, AConcurrencyLimitAffectsOnlyItsTenant) {
  queue_.SetConcurrencyLimits("a", {.tasks = 1});
  Add("a", 1, 2);
  Add("b", 1, 2);
  EXPECT_EQ(Start(4), "a1 b1 b1 - ");
  EXPECT_FALSE(queue_.has_work());
  queue_.Stopped("a", Priority::kInteractive);
  EXPECT_EQ(Start(1), "a1 ");
}

TEST_F(Queue, ATaskThatNoRunnerMeetsBlocksNoOther) {
  queue_.Add({"a", 1, 1}, {.pool = "gpu"});
  Add("a", 2);
  EXPECT_EQ(Start(2), "a2 - ");
  EXPECT_THAT(queue_.Backlog(), ElementsAre(::testing::Pair("gpu", 1)));
  queue_.Remove({"a", 1, 1});
  EXPECT_THAT(queue_.Backlog(), IsEmpty());
}

TEST_F(Queue, ReportsTheLoadOfTenantsWithTasks) {
  Add("a", 1, 3);
  queue_.Add({"a", 2, 1}, {.pool = "gpu"});
  queue_.SetConcurrencyLimits("idle", {});
  Start(1);
  EXPECT_THAT(queue_.Loads(), ElementsAre(::testing::Pair("a", ::testing::FieldsAre(1, 3))));
}

TEST_F(Queue, OneSearchCoversABoundedNumberOfLanesAndTheNextContinues) {
  constexpr uint64_t kUnmet = 10 * scheduler::Lanes::kMaxLanesPerSearch;
  for (uint64_t job = 1; job <= kUnmet; ++job) {
    queue_.Add({"a", job, 1}, {.labels = {std::to_string(job)}});
  }
  Add("a", kUnmet + 1);
  Add("b", 1);

  const scheduler::Offer offer = {.runner = "hosted"};
  EXPECT_EQ(queue_.Take(offer).value().tenant, "b");
  for (int search = 2; search <= 10; ++search) {
    ASSERT_FALSE(queue_.Take(offer));
    ASSERT_TRUE(offer.search.hit_lane_limit);
  }
  EXPECT_EQ(queue_.Take(offer).value().job, kUnmet + 1);

  Add("a", kUnmet + 2);
  EXPECT_EQ(queue_.Take(offer).value().job, kUnmet + 2);
  EXPECT_FALSE(queue_.Take(offer));
  EXPECT_FALSE(offer.search.hit_lane_limit);
}

TEST_F(Queue, ALaneThatNeverEmptiesDoesNotStarveLaterLanes) {
  Add("a", 1);
  Add("a", 1000);
  for (uint64_t job = 2; job < 100; ++job) {
    queue_.Add({"a", job, 1}, {.labels = {std::to_string(job)}});
  }
  queue_.Add({"a", 100, 1}, {.pool = "default"});

  const scheduler::Offer offer = {.runner = "hosted", .pool = "default"};
  std::vector<uint64_t> jobs;
  for (int search = 0; search < 5; ++search) {
    if (const auto task = queue_.Take(offer)) jobs.push_back(task->job);
  }
  EXPECT_THAT(jobs, ElementsAre(1, 100, 1000));
}

TEST(RateLimiter, AllowsABurstAndThenTheRate) {
  scheduler::RateLimiter limiter(2);
  const absl::Time start = absl::UnixEpoch();
  for (int i = 0; i < 4; ++i) EXPECT_TRUE(limiter.Admit("a", start));
  EXPECT_FALSE(limiter.Admit("a", start));
  EXPECT_TRUE(limiter.Admit("b", start));
  EXPECT_TRUE(limiter.Admit("a", start + absl::Milliseconds(500)));
  EXPECT_FALSE(limiter.Admit("a", start + absl::Milliseconds(500)));
}

}  // namespace
}  // namespace faultline::testing
