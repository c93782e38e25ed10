#pragma once

#include <map>
#include <string>

#include "coordinator/store/store.h"

namespace faultline::testing {

// A store that can lose what was not synced, as a machine that loses power does. For one thread.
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
  // Snapshots share it, and a commit copies it while one is alive.
  std::shared_ptr<Records> records_ = std::make_shared<Records>();
  // What the keys that were written since the last sync held at that sync.
  coordinator::Writes undo_;
};

}  // namespace faultline::testing
