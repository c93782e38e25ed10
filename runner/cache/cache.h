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

// Folders on disk that can be made again, within a bound on their size. Threads and processes may
// share one, and any of it may be deleted while no entry is held.
class Cache {
 public:
  struct Entry {
    fs::path folder;
    // The entry is not evicted for as long as a copy of this lives.
    std::shared_ptr<const void> pin;
  };

  struct Key {
    // A safe name for a folder.
    std::string tenant;
    // A word for people who look into the cache, such as "mirror".
    std::string kind;
    // Any bytes that tell this entry from the others of its kind.
    std::string identity;
  };

  // Makes an entry's content in an empty folder, which is then moved.
  using Fill = std::function<absl::Status(const fs::path& folder)>;

  Cache(fs::path folder, uint64_t max_bytes) : folder_(std::move(folder)), max_bytes_(max_bytes) {}

  uint64_t max_bytes() const { return max_bytes_; }

  // Returns the entry, whole. If it is missing, one caller fills it while the others wait, and then
  // the least recently used entries that no one holds make room.
  absl::StatusOr<Entry> Get(const Key& key, const std::stop_token& stop, const Fill& fill) const;

  // The entry, if it is there already.
  std::optional<Entry> Find(const Key& key) const;

  // To be called after adding to an entry.
  absl::Status UpdateSize(const Entry& entry) const;

 private:
  fs::path SlotOf(const Key& key) const;
  void EvictIfOverLimit(uint64_t added_bytes) const;

  fs::path folder_;
  uint64_t max_bytes_;
};

// Evicts entries of the caches in these folders that no one holds, the least recently used first,
// until `enough` says so. Returns how many it evicted.
int ShrinkCaches(const std::vector<fs::path>& folders,
                 const std::function<bool()>& has_enough_space);

// Differs after each start of the host. Entries are not synced, so a power cut can leave files
// short: one that nothing else verifies has this in its identity.
std::string_view BootId();

// Waits for an exclusive lock. Cancelled once a stop is requested.
absl::StatusOr<FileLock> LockUnlessStopped(const fs::path& path, const std::stop_token& stop);

}  // namespace faultline::runner
