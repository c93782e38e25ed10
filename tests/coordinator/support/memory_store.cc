#include "tests/coordinator/support/memory_store.h"

namespace faultline::testing {

using coordinator::Durability;

absl::StatusOr<std::optional<std::string>> MemoryStore::Get(const std::string& key) const {
  const auto found = records_->find(key);
  return found == records_->end() ? std::nullopt : std::optional(found->second);
}

absl::Status MemoryStore::Scan(const coordinator::Range& range, const Visitor& visit) const {
  const std::shared_ptr<const Records> records = records_;
  const auto walk = [&](auto it, const auto& end) {
    for (; it != end; ++it) {
      const bool past = range.descending ? it->first < range.past : it->first > range.past;
      if ((range.past.empty() || past) && !visit(it->first, it->second)) return;
    }
  };
  const auto first = records->lower_bound(range.prefix);
  const auto last = records->lower_bound(range.prefix + '\xff');
  if (range.descending) {
    walk(std::reverse_iterator(last), std::reverse_iterator(first));
  } else {
    walk(first, last);
  }
  return absl::OkStatus();
}

absl::Status MemoryStore::Commit(const coordinator::Writes& writes, Durability durability) {
  if (records_.use_count() > 1) records_ = std::make_shared<Records>(*records_);
  for (const auto& [key, value] : writes) {
    if (durability == Durability::kUnsynced) undo_.try_emplace(key, *Get(key));
    if (value) {
      (*records_)[key] = *value;
    } else {
      records_->erase(key);
    }
  }
  if (durability == Durability::kSynced) undo_.clear();
  return absl::OkStatus();
}

std::unique_ptr<coordinator::Reader> MemoryStore::Snapshot() const {
  auto snapshot = std::make_unique<MemoryStore>();
  snapshot->records_ = records_;
  return snapshot;
}

void MemoryStore::LosePower() {
  Commit(std::exchange(undo_, {}), Durability::kSynced).IgnoreError();
}

}  // namespace faultline::testing
