// The runner's on-disk cache of git mirrors, checkouts and overlayfs layers.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/files.h"

namespace faultline::runner {

// A size-bounded LRU cache of folders that can be rebuilt. Threads and processes may share a cache.
// Any part of it may be deleted while no entry is pinned (in use).
class Cache {
 public:
  struct Entry {
    fs::path folder;
    // The entry is not evicted while a copy of this pointer exists.
    std::shared_ptr<const void> pin;
  };

  struct Key {
    // The tenant's name, which must be safe to use as a folder name.
    std::string tenant;
    // A label that appears in the entry's folder name, such as "mirror".
    std::string kind;
    // Arbitrary bytes that distinguish the entry from others of its kind.
    std::string identity;
  };

  // Writes an entry's content into an empty folder. The cache moves the folder afterwards.
  using Fill = std::function<absl::Status(const fs::path& folder)>;

  Cache(fs::path folder, uint64_t max_bytes) : folder_(std::move(folder)), max_bytes_(max_bytes) {}

  uint64_t max_bytes() const { return max_bytes_; }

  // Returns the complete entry. On a miss, one caller runs `fill` while the others wait, and then
  // unpinned entries are evicted if the cache is over its limit.
  absl::StatusOr<Entry> Get(const Key& key, const std::stop_token& stop, const Fill& fill) const;

  // Returns nullopt on a miss.
  std::optional<Entry> Find(const Key& key) const;

  // Measures the entry again. Call it after adding files to the entry.
  absl::Status UpdateSize(const Entry& entry) const;

 private:
  fs::path SlotOf(const Key& key) const;
  void EvictIfOverLimit(uint64_t added_bytes) const;

  fs::path folder_;
  uint64_t max_bytes_;
};

// Evicts unpinned entries from the caches in these folders, least recently used first, until
// `has_enough_space` returns true. Returns the number of entries evicted.
int ShrinkCaches(const std::vector<fs::path>& folders,
                 const std::function<bool()>& has_enough_space);

// Returns an id that changes each time the host boots. Entries are not synced, so a power cut can
// truncate their files. Unless the caller verifies an entry's content itself, it must put this id
// in the entry's key, so that the entry is not used after a reboot.
std::string_view BootId();

// Waits for an exclusive lock. Returns Cancelled once a stop is requested.
absl::StatusOr<FileLock> LockUnlessStopped(const fs::path& path, const std::stop_token& stop);

}  // namespace faultline::runner
