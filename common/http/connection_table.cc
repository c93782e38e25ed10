#include "common/http/connection_table.h"

#include <algorithm>
#include <utility>

namespace faultline {

ConnectionTable::Id ConnectionTable::Add(std::function<void()> close) {
  while (anonymous_.size() >= max_anonymous_) Close(anonymous_.begin()->first);
  const Id id = next_id_++;
  open_.emplace(id, std::move(close));
  anonymous_.emplace(id, 0);
  return id;
}

void ConnectionTable::Remove(Id id) {
  SetAnonymous(id, false);
  open_.erase(id);
}

void ConnectionTable::SetAnonymous(Id id, bool anonymous) {
  if (!open_.contains(id)) return;
  if (anonymous) {
    anonymous_.emplace(id, 0);
  } else if (const auto entry = anonymous_.extract(id)) {
    anonymous_bytes_ -= entry.mapped();
  }
}

void ConnectionTable::AddBytes(Id id, std::size_t bytes) {
  const auto found = anonymous_.find(id);
  if (found == anonymous_.end()) return;
  found->second += bytes;
  anonymous_bytes_ += bytes;
  while (anonymous_bytes_ > max_anonymous_bytes_) {
    const auto bytes_of = [](const auto& entry) { return entry.second; };
    Close(std::ranges::max_element(anonymous_, {}, bytes_of)->first);
  }
}

void ConnectionTable::CloseAll() {
  while (!open_.empty()) Close(open_.begin()->first);
}

void ConnectionTable::Close(Id id) {
  // Copy the callback, because calling it erases the map entry.
  const std::function<void()> close = open_.at(id);
  close();
}

}  // namespace faultline
