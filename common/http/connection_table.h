// Limits the resources that unauthenticated HTTP clients can hold.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>

namespace faultline {

// A server's open connections. A connection is anonymous until a token is accepted on it. Anonymous
// connections are limited in number and in bytes. The oldest is closed when there are too many, and
// the largest when they hold too many bytes. A new connection is always accepted, so stalled
// clients cannot block others. Not thread-safe.
class ConnectionTable {
 public:
  using Id = uint64_t;

  ConnectionTable(std::size_t max_anonymous, std::size_t max_anonymous_bytes)
      : max_anonymous_(max_anonymous), max_anonymous_bytes_(max_anonymous_bytes) {}

  // Adds an anonymous connection. `close` must call Remove.
  Id Add(std::function<void()> close);

  // These methods do nothing for a connection that has been removed.
  void Remove(Id id);
  void SetAnonymous(Id id, bool anonymous);
  // Records memory that the connection holds. At the limit, this may close the connection.
  void AddBytes(Id id, std::size_t bytes);

  void CloseAll();

 private:
  void Close(Id id);

  const std::size_t max_anonymous_;
  const std::size_t max_anonymous_bytes_;
  Id next_id_ = 0;
  std::map<Id, std::function<void()>> open_;
  // The bytes held by each anonymous connection, and their total.
  std::map<Id, std::size_t> anonymous_;
  std::size_t anonymous_bytes_ = 0;
};

}  // namespace faultline
