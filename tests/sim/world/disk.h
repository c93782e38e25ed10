#pragma once

#include <memory>
#include <optional>
#include <string>

#include "tests/coordinator/support/memory_store.h"
#include "tests/sim/world/planted_bugs.h"

namespace faultline::sim {

// An in-memory store that can crash the coordinator just before or after its next commit.
class Disk final : public coordinator::Store {
 public:
  enum class CrashPoint { kBeforeCommit, kAfterCommit };

  explicit Disk(const PlantedBug& bug) : bug_(bug) {}

  absl::StatusOr<std::optional<std::string>> Get(const std::string& key) const override {
    return store_.Get(key);
  }
  absl::Status Scan(const coordinator::Range& range, const Visitor& visit) const override {
    return store_.Scan(range, visit);
  }
  std::unique_ptr<Reader> Snapshot() const override { return store_.Snapshot(); }

  absl::Status Commit(const coordinator::Writes& writes,
                      coordinator::Durability durability) override {
    if (crash_point_ == CrashPoint::kBeforeCommit) return CrashError();
    std::optional<coordinator::Writes> changed;
    if (bug_.on_commit != nullptr) bug_.on_commit(changed.emplace(writes), durability);
    RETURN_IF_ERROR(store_.Commit(changed ? *changed : writes, durability));
    return crash_point_ ? CrashError() : absl::OkStatus();
  }

  // The error that Commit returns for an injected crash.
  static absl::Status CrashError() { return absl::InternalError("killed by the simulation"); }

  void Arm(CrashPoint crash_point) { crash_point_ = crash_point; }
  std::optional<CrashPoint> Disarm() { return std::exchange(crash_point_, std::nullopt); }

  testing::MemoryStore& contents() { return store_; }

 private:
  PlantedBug bug_;
  testing::MemoryStore store_;
  std::optional<CrashPoint> crash_point_;
};

}  // namespace faultline::sim
