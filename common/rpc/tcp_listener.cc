#include "common/rpc/tcp_listener.h"

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <limits>
#include <utility>

#include "common/rpc/endpoint.h"
#include "common/signals.h"

namespace faultline {
namespace {

union SocketAddress {
  sockaddr any;
  sockaddr_in v4;
  sockaddr_in6 v6;

  in_port_t& port() { return any.sa_family == AF_INET ? v4.sin_port : v6.sin6_port; }
};

void SetSocketOption(int socket, int level, int option, int value) {
  setsockopt(socket, level, option, &value, sizeof value);
}

std::vector<SocketAddress> ResolveHost(const std::string& host) {
  const addrinfo hints = {.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (getaddrinfo(host.c_str(), nullptr, &hints, &found) != 0) return {};
  std::vector<SocketAddress> addresses;
  for (const addrinfo* each = found; each != nullptr; each = each->ai_next) {
    std::memcpy(&addresses.emplace_back(), each->ai_addr, each->ai_addrlen);
  }
  freeaddrinfo(found);
  return addresses;
}

// Returns an invalid descriptor if `address` cannot be bound. If `port` is 0, sets it to the port
// that the kernel chose.
Fd ListenOn(SocketAddress address, int& port) {
  Fd fd(socket(address.any.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  if (!fd.valid()) return {};
  SetSocketOption(fd.get(), SOL_SOCKET, SO_REUSEADDR, 1);
  if (address.any.sa_family == AF_INET6) SetSocketOption(fd.get(), IPPROTO_IPV6, IPV6_V6ONLY, 0);
  address.port() = htons(static_cast<in_port_t>(port));
  socklen_t size = sizeof address;
  if (bind(fd.get(), &address.any, size) != 0 || listen(fd.get(), SOMAXCONN) != 0 ||
      getsockname(fd.get(), &address.any, &size) != 0) {
    return {};
  }
  port = ntohs(address.port());
  return fd;
}

}  // namespace

int OpenFileLimit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  return static_cast<int>(std::min<rlim_t>(limit.rlim_cur, std::numeric_limits<int>::max()));
}

void RaiseOpenFileLimit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

absl::StatusOr<std::unique_ptr<TcpListener>> TcpListener::Bind(const std::string& address) {
  ASSIGN_OR_RETURN(const HostAndPort parts, ParseHostAndPort(address));
  std::unique_ptr<TcpListener> self(new TcpListener);
  self->port_ = parts.port;
  for (const SocketAddress& each : ResolveHost(parts.host)) {
    if (Fd fd = ListenOn(each, self->port_); fd.valid()) self->sockets_.push_back(std::move(fd));
  }
  if (!self->sockets_.empty()) return self;
  return BadInput("cannot listen on {}: it is in use or not this host's", address);
}

TcpListener::~TcpListener() {
  thread_.request_stop();
  // Shutting the sockets down wakes the thread from poll(2).
  for (const Fd& socket : sockets_) shutdown(socket.get(), SHUT_RDWR);
}

void TcpListener::Start(int max_open_files, Accept accept) {
  thread_ = std::jthread([this, max_open_files, accept = std::move(accept)](
                             const std::stop_token& stop) { Serve(stop, max_open_files, accept); });
}

void TcpListener::Serve(const std::stop_token& stop, int max_open_files,
                        const Accept& accept) const {
  std::vector<pollfd> polled;
  polled.reserve(sockets_.size());
  for (const Fd& socket : sockets_) polled.push_back({.fd = socket.get(), .events = POLLIN});

  while (!stop.stop_requested()) {
    poll(polled.data(), polled.size(), -1);
    for (const Fd& listening : sockets_) {
      const int socket = accept4(listening.get(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
      if (socket < 0) {
        if (errno != EAGAIN && errno != ECONNABORTED) SleepFor(absl::Milliseconds(10), stop);
      } else if (socket >= max_open_files) {
        // A new descriptor has the lowest free number, so that many descriptors are already open.
        close(socket);
      } else {
        SetSocketOption(socket, IPPROTO_TCP, TCP_NODELAY, 1);
        accept(socket);
      }
    }
  }
}

}  // namespace faultline
