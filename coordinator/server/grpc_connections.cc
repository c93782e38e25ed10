#include "coordinator/server/grpc_connections.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <linux/tcp.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>
#include <vector>

#include "common/clock.h"
#include "common/files.h"
#include "coordinator/store/keys.h"

namespace faultline::coordinator {
namespace {

// The minimum time between evictions. gRPC needs a moment to close the sockets that were shut down.
constexpr absl::Duration kEvictionInterval = absl::Milliseconds(100);

// Returns 0 if the descriptor is not a socket.
uint64_t SocketCookie(int socket) {
  uint64_t cookie = 0;
  socklen_t size = sizeof cookie;
  return getsockopt(socket, SOL_SOCKET, SO_COOKIE, &cookie, &size) == 0 ? cookie : 0;
}

// Returns a name such as "ipv4:127.0.0.1:5000" or "ipv6:%5B::1%5D:5000".
std::string PeerName(int socket) {
  sockaddr_storage peer{};
  socklen_t size = sizeof peer;
  if (getpeername(socket, reinterpret_cast<sockaddr*>(&peer), &size) != 0) return "";
  const auto text = [](int family, const void* address) {
    std::array<char, INET6_ADDRSTRLEN> buffer{};
    inet_ntop(family, address, buffer.data(), buffer.size());
    return std::string(buffer.data());
  };
  if (peer.ss_family == AF_INET) {
    sockaddr_in v4{};
    std::memcpy(&v4, &peer, sizeof v4);
    return fmt::format("ipv4:{}:{}", text(AF_INET, &v4.sin_addr), ntohs(v4.sin_port));
  }
  sockaddr_in6 v6{};
  std::memcpy(&v6, &peer, sizeof v6);
  const uint16_t port = ntohs(v6.sin6_port);
  if (IN6_IS_ADDR_V4MAPPED(&v6.sin6_addr)) {
    return fmt::format("ipv4:{}:{}", text(AF_INET, &v6.sin6_addr.s6_addr32[3]), port);
  }
  return fmt::format("ipv6:%5B{}%5D:{}", text(AF_INET6, &v6.sin6_addr), port);
}

}  // namespace

void GrpcConnections::Add(int socket) {
  if (socket >= eviction_threshold_) EvictConnections();
  const std::string peer = PeerName(socket);
  const Connection connection = {socket, SocketCookie(socket), SteadyNow()};

  const absl::MutexLock lock(&mutex_);
  const auto earlier = by_peer_.find(std::exchange(peers_[socket], peer));
  if (earlier != by_peer_.end() && earlier->second.socket == socket) by_peer_.erase(earlier);
  by_peer_[peer] = connection;
}

void GrpcConnections::SetTenant(std::string_view peer, const std::string& tenant) {
  const absl::MutexLock lock(&mutex_);
  if (const auto found = by_peer_.find(peer); found != by_peer_.end()) {
    found->second.tenant = tenant;
  }
}

std::optional<int64_t> GrpcConnections::BytesReceived(std::string_view peer) {
  const absl::MutexLock lock(&mutex_);
  const auto found = by_peer_.find(peer);
  if (found == by_peer_.end()) return std::nullopt;
  tcp_info info{};
  socklen_t size = sizeof info;
  if (getsockopt(found->second.socket, IPPROTO_TCP, TCP_INFO, &info, &size) != 0 ||
      SocketCookie(found->second.socket) != found->second.cookie) {
    return std::nullopt;
  }
  return static_cast<int64_t>(info.tcpi_bytes_received);
}

void GrpcConnections::EvictConnections() {
  std::map<std::string, std::vector<Connection>> by_tenant;
  {
    const absl::MutexLock lock(&mutex_);
    if (SteadyNow() < last_eviction_ + kEvictionInterval) return;
    last_eviction_ = SteadyNow();
    for (const auto& [peer, connection] : by_peer_) {
      by_tenant[connection.tenant].push_back(connection);
    }
  }
  by_tenant.erase(kHostedOwner);
  std::vector<Connection> victims;
  for (auto& [tenant, connections] : by_tenant) {
    std::erase_if(connections, [](const Connection& connection) {
      return SocketCookie(connection.socket) != connection.cookie;
    });
    if (connections.size() > victims.size()) victims.swap(connections);
  }

  std::ranges::sort(victims, {}, &Connection::opened);
  victims.resize(victims.size() / 4);
  for (const Connection& connection : victims) {
    // Work on a duplicate of the descriptor. gRPC could close the original, and its number could go
    // to another socket, between the check of the cookie and the shutdown.
    const Fd copy(fcntl(connection.socket, F_DUPFD_CLOEXEC, 0));
    if (SocketCookie(copy.get()) == connection.cookie) shutdown(copy.get(), SHUT_RDWR);
  }
}

}  // namespace faultline::coordinator
