#include "runner/cache/cache.h"

#include "tests/support/testing.h"

namespace faultline::testing {
namespace {

using runner::Cache;

constexpr std::size_t kEntryBytes = 400'000;

// Provides a cache with room for two entries.
class CacheTest : public ::testing::Test {
 protected:
  Cache::Entry Get(const std::string& name) {
    return Must(cache_.Get({"shop", "test", name}, {}, [&](const fs::path& folder) {
      filled_ += name;
      return WriteFile(folder / "file", std::string(kEntryBytes, 'x'));
    }));
  }

  TempFolder scratch_ = Scratch();
  Cache cache_{scratch_.path(), 1'000'000};
  std::string filled_;
};

TEST_F(CacheTest, EvictsTheLeastRecentlyUsedEntry) {
  for (const char* name : {"a", "b", "a", "c", "a", "b"}) Get(name);
  EXPECT_EQ(filled_, "abcb");
}

TEST_F(CacheTest, KeepsAPinnedEntry) {
  const Cache::Entry held = Get("a");
  for (const char* name : {"b", "c", "d"}) Get(name);
  EXPECT_TRUE(Exists(held.folder / "file"));
}

TEST_F(CacheTest, EvictsWhenAnEntryGrows) {
  const fs::path other = Get("a").folder;
  const Cache::Entry growing = Get("b");
  Must(WriteFile(growing.folder / "more", std::string(kEntryBytes, 'x')));
  Must(cache_.UpdateSize(growing));
  EXPECT_FALSE(Exists(other));
}

TEST_F(CacheTest, FindPinsAnEntryAndNeverCreatesOne) {
  EXPECT_FALSE(cache_.Find({"shop", "test", "a"}));
  Get("a");
  const std::optional<Cache::Entry> held = cache_.Find({"shop", "test", "a"});
  for (const char* name : {"b", "c", "d", "a"}) Get(name);
  EXPECT_EQ(filled_, "abcd");
}

TEST_F(CacheTest, TheLimitHoldsAcrossProcessesAndWithoutTheCounterFile) {
  const fs::path oldest = Get("a").folder;
  cache_ = Cache(scratch_.path(), cache_.max_bytes());
  const fs::path older = Get("b").folder;
  Get("c");
  EXPECT_FALSE(Exists(oldest));
  ASSERT_TRUE(fs::remove(scratch_.path() / ".tally"));
  Get("d");
  EXPECT_FALSE(Exists(older));
}

TEST_F(CacheTest, AFailedFillLeavesNothing) {
  const auto fail = [](const fs::path& folder) {
    Must(WriteFile(folder / "half", "x"));
    return Fault("the disk is full");
  };
  EXPECT_FALSE(cache_.Get({"shop", "test", "a"}, {}, fail).ok());
  EXPECT_FALSE(Exists(Get("a").folder / "half"));
  EXPECT_EQ(filled_, "a");
}

}  // namespace
}  // namespace faultline::testing
