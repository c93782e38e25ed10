#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>

namespace faultline {

// A server's open connections. Those that are anonymous, as no token has been accepted on them, are
// bounded in number and in bytes. Room is made by closing the oldest or the largest, never by
// refusing a new one, so stalled clients cannot keep others out. Not thread-safe.
class ConnectionTable {
 public:
  using Id = uint64_t;

  ConnectionTable(std::size_t max_anonymous, std::size_t max_anonymous_bytes)
      : max_anonymous_(max_anonymous), max_anonymous_bytes_(max_anonymous_bytes) {}

  // The connection starts out anonymous. `close` must call Remove.
  Id Add(std::function<void()> close);

  // These ignore a connection that has been removed.
  void Remove(Id id);
  void SetAnonymous(Id id, bool anonymous);
  // Counts memory that the connection holds. This may close it.
  void AddBytes(Id id, std::size_t bytes);

  void CloseAll();

 private:
  void Close(Id id);

  const std::size_t max_anonymous_;
  const std::size_t max_anonymous_bytes_;
  Id next_id_ = 0;
  std::map<Id, std::function<void()>> open_;
  // The bytes of each, and their sum.
  std::map<Id, std::size_t> anonymous_;
  std::size_t anonymous_bytes_ = 0;
};

}  // namespace faultline
