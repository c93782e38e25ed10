#pragma once

#include <map>
#include <string>

#include "coordinator/store/store.h"

namespace faultline::testing {

// An in-memory store that can simulate a power failure, which loses unsynced writes. Not
// thread-safe.
class MemoryStore final : public coordinator::Store {
 public:
  using Records = std::map<std::string, std::string>;

  absl::StatusOr<std::optional<std::string>> Get(const std::string& key) const override;
  absl::Status Scan(const coordinator::Range& range, const Visitor& visit) const override;
  absl::Status Commit(const coordinator::Writes& writes,
                      coordinator::Durability durability) override;
  std::unique_ptr<Reader> Snapshot() const override;

  const Records& records() const { return *records_; }

  void LosePower();

 private:
  // Shared with snapshots, and copied on write.
  std::shared_ptr<Records> records_ = std::make_shared<Records>();
  // The values at the last sync of the keys that were written since.
  coordinator::Writes undo_;
};

}  // namespace faultline::testing
