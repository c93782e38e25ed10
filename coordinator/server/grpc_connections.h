// Tracking the TCP connections of the gRPC server.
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

// Tracks the sockets that have been passed to gRPC, which neither limits their number nor reports
// when it closes one. A peer is named in the format of grpc::ServerContext::peer. Thread-safe.
class GrpcConnections {
 public:
  // `max_open_files` is the descriptor number at which the listener begins to refuse connections.
  explicit GrpcConnections(int max_open_files) : eviction_threshold_(max_open_files / 16 * 15) {}

  // Records a new connection. Near the limit, also shuts down the oldest quarter of the connections
  // of the tenant that has the most. All connections on which no call has been authorized are
  // grouped as if they were one tenant's. Connections of hosted runners (shared by all tenants) are
  // never shut down.
  void Add(int socket);

  // Records that a call of the tenant was authorized on the peer's connection.
  void SetTenant(std::string_view peer, const std::string& tenant);

  // Returns the number of bytes that the peer has sent so far, or nullopt if its connection is
  // unknown or closed.
  std::optional<int64_t> BytesReceived(std::string_view peer);

 private:
  struct Connection {
    int socket;
    // The kernel's id for the socket. The descriptor is not enough, since it is reused after gRPC
    // closes it.
    uint64_t cookie;
    absl::Time opened;
    std::string tenant;
  };

  void EvictConnections();

  // A new descriptor of at least this number triggers an eviction.
  const int eviction_threshold_;

  absl::Mutex mutex_;
  // `by_peer_` holds the latest connection on each descriptor, and `peers_` maps the descriptor to
  // that connection's peer. gRPC may already have closed some of the connections.
  std::map<std::string, Connection, std::less<>> by_peer_ ABSL_GUARDED_BY(mutex_);
  std::map<int, std::string> peers_ ABSL_GUARDED_BY(mutex_);
  absl::Time last_eviction_ ABSL_GUARDED_BY(mutex_) = absl::InfinitePast();
};

}  // namespace faultline::coordinator
