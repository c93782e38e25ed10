#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"

namespace faultline::coordinator {

// The sockets that have been handed to gRPC, which neither bounds them nor says when it closes one.
// A peer is named as by grpc::ServerContext::peer. Thread-safe.
class GrpcConnections {
 public:
  // `max_open_files`: where the listener begins to refuse connections.
  explicit GrpcConnections(int max_open_files) : crowded_from_(max_open_files / 16 * 15) {}

  // Near the limit, this shuts down the oldest connections of the tenant that has the most. Those
  // on which no call has been admitted count as one tenant's, and hosted runners' are spared.
  void Add(int socket);

  void SetTenant(std::string_view peer, const std::string& tenant);

  // All that the peer has sent so far. Nothing if its connection is unknown or closed.
  std::optional<int64_t> BytesReceived(std::string_view peer);

 private:
  struct Connection {
    int socket;
    // The kernel's id for the socket, as its descriptor is reused once gRPC closes it.
    uint64_t cookie;
    absl::Time opened;
    std::string tenant;
  };

  void MakeRoom();

  const int crowded_from_;

  absl::Mutex mutex_;
  // One for each descriptor, so some have been closed.
  std::map<std::string, Connection, std::less<>> by_peer_ ABSL_GUARDED_BY(mutex_);
  std::map<int, std::string> peers_ ABSL_GUARDED_BY(mutex_);
  absl::Time last_eviction_ ABSL_GUARDED_BY(mutex_) = absl::InfinitePast();
};

}  // namespace faultline::coordinator
