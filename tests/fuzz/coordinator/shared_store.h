#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "tests/coordinator/support/memory_store.h"

namespace faultline::fuzz {

// An in-memory store that records its writes. Thread-safe.
class SharedStore final : public coordinator::DiskStore {
 public:
  explicit SharedStore(testing::MemoryStore initial) : store_(std::move(initial)) {}

  absl::StatusOr<std::optional<std::string>> Get(const std::string& key) const override {
    return Copy().Get(key);
  }
  absl::Status Scan(const coordinator::Range& range, const Visitor& visit) const override {
    return Copy().Scan(range, visit);
  }
  std::unique_ptr<Reader> Snapshot() const override { return Copy().Snapshot(); }

  absl::Status Commit(const coordinator::Writes& writes,
                      coordinator::Durability /*durability*/) override {
    const absl::MutexLock lock(&mutex_);
    for (const auto& [key, value] : writes) writes_[key] = value;
    return store_.Commit(writes, coordinator::Durability::kSynced);
  }

  uint64_t DiskBytes(const std::string& /*prefix*/) const override { return 0; }
  absl::Status Compact(const std::string& /*prefix*/) override { return absl::OkStatus(); }

  // Returns a copy-on-write copy of the store.
  testing::MemoryStore Copy() const {
    const absl::MutexLock lock(&mutex_);
    return store_;
  }

  // Returns the writes since the previous call.
  coordinator::Writes TakeWrites() {
    const absl::MutexLock lock(&mutex_);
    return std::exchange(writes_, {});
  }

 private:
  mutable absl::Mutex mutex_;
  testing::MemoryStore store_ ABSL_GUARDED_BY(mutex_);
  coordinator::Writes writes_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace faultline::fuzz
