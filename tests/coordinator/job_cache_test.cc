#include "coordinator/core/job_cache.h"

#include "tests/coordinator/support/rig.h"

namespace faultline::testing {
namespace {

using coordinator::JobRecords;

std::shared_ptr<coordinator::LoadedJob> JobOfSize(uint64_t number, std::size_t kilobytes) {
  JobRecords job = {.id = {"shop", number}};
  job.record.set_parsed_bytes(kilobytes * 1000);
  return std::make_shared<coordinator::LoadedJob>(std::move(job));
}

TEST(JobCache, TheJobsThatWereLeftLongestMakeRoom) {
  coordinator::JobCache cache(1'000'000);
  cache.Put(JobOfSize(1, 400));
  cache.Put(JobOfSize(2, 400));
  cache.Put(cache.Take({"shop", 1}));
  cache.Put(JobOfSize(3, 400));
  EXPECT_FALSE(cache.Take({"shop", 2}));
  EXPECT_FALSE(cache.Take({"other", 1}));
  EXPECT_TRUE(cache.Take({"shop", 1}));
  EXPECT_TRUE(cache.Take({"shop", 3}));
}

TEST(JobCache, AJobThatCannotFitDisplacesNoOther) {
  coordinator::JobCache cache(1'000'000);
  cache.Put(JobOfSize(1, 400));
  cache.Put(JobOfSize(2, 2000));
  EXPECT_FALSE(cache.Take({"shop", 2}));
  EXPECT_TRUE(cache.Take({"shop", 1}));
}

TEST(JobCache, ItsSizeChangesNothingThatIsStored) {
  const auto stored_with = [](std::size_t bytes) {
    Rig rig({.cached_job_bytes = bytes});
    for (int i = 0; i < 5; ++i) Must(rig.Submit());
    FinishAllTasks(rig.AddRunner({.slots = 9}));
    EXPECT_EQ(rig.Job("5").verdict(), v1::VERDICT_PROVEN);
    return rig.store().records();
  };
  const auto uncached = stored_with(0);
  EXPECT_EQ(stored_with(20'000), uncached);
  EXPECT_EQ(stored_with(1'000'000), uncached);
}

TEST(JobCache, AJobThatWasErasedAfterItsEndIsGone) {
  Rig rig;
  const coordinator::JobId id = {kDefaultTenant, 1};
  Must(rig.Submit());
  rig.Cancel("1");
  Must(rig.store().Commit({{coordinator::keys::Job(id), std::nullopt}},
                          coordinator::Durability::kSynced));
  rig.Step({[&](Batch& batch) {
    EXPECT_TRUE(absl::IsNotFound(batch.Job(id).status()));
    return absl::OkStatus();
  }});
}

}  // namespace
}  // namespace faultline::testing
