#include "runner/daemon/disk_space_manager.h"

#include <limits>

#include "runner/cache/cache.h"
#include "tests/support/testing.h"

namespace faultline::testing {
namespace {

constexpr uint64_t kMoreThanAnyDisk = std::numeric_limits<int64_t>::max();

class DiskSpaceManagerTest : public ::testing::Test {
 protected:
  static runner::Cache::Entry Add(const fs::path& cache, const std::string& name) {
    return Must(runner::Cache(cache, kMoreThanAnyDisk)
                    .Get({"shop", "test", name}, {},
                         [](const fs::path& folder) { return WriteFile(folder / "file", "x"); }));
  }

  absl::Status Run(uint64_t wanted_bytes, const std::function<absl::Status()>& work) {
    const auto worker = [&](const runner::TaskContext& context,
                            const v1::Task&) -> absl::StatusOr<v1::TaskResult> {
      context.meter(absl::Seconds(1));
      RETURN_IF_ERROR(work());
      return v1::TaskResult();
    };
    const runner::TaskContext context = {.log = [](std::string_view) {},
                                         .meter = [this](absl::Duration time) { billed_ += time; }};
    return runner::DiskSpaceManager(sources_, executor_, wanted_bytes)
        .Wrap(worker)(context, {})
        .status();
  }

  TempFolder scratch_ = Scratch();
  runner::SourceOptions sources_ = {.cache_folder = scratch_.path() / "source",
                                    .cache_bytes = kMoreThanAnyDisk};
  runner::ExecutorOptions executor_ = {.cache_folder = scratch_.path() / "runs"};
  const fs::path tree_ = Add(sources_.cache_folder, "tree").folder;
  const fs::path layer_ = Add(executor_.layer_cache_folder(), "layer").folder;
  absl::Duration billed_;
};

TEST_F(DiskSpaceManagerTest, EvictsTheOldestEntryOfAnyCacheAndStopsWhenThereIsSpace) {
  EXPECT_EQ(runner::ShrinkCaches({executor_.layer_cache_folder(), sources_.cache_folder},
                                 [this] { return !Exists(tree_); }),
            1);
  EXPECT_TRUE(Exists(layer_));
}

TEST_F(DiskSpaceManagerTest, EvictsUnpinnedEntriesBeforeAndDuringATaskWhenSpaceIsLow) {
  const runner::Cache::Entry held = Add(sources_.cache_folder, "held");
  Must(Run(kMoreThanAnyDisk, [&] {
    EXPECT_FALSE(Exists(tree_) || Exists(layer_));
    const fs::path later = Add(sources_.cache_folder, "later").folder;
    EXPECT_TRUE(Eventually([&] { return !Exists(later); }));
    return absl::OkStatus();
  }));
  EXPECT_TRUE(Exists(held.folder));
}

TEST_F(DiskSpaceManagerTest, AFaultOnANearlyFullDiskIsRetriedWithAnEmptyCacheAndBilledOnce) {
  EXPECT_TRUE(IsBadInput(Run(0, [] { return BadInput("no"); }), "no"));
  EXPECT_TRUE(Exists(layer_));
  billed_ = {};
  EXPECT_TRUE(Run(0, [&] { return Exists(layer_) ? Fault("full") : absl::OkStatus(); }).ok());
  EXPECT_EQ(billed_, absl::Seconds(1));
}

}  // namespace
}  // namespace faultline::testing
