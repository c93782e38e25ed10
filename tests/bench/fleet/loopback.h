// Connects to servers on loopback.
#pragma once

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <cstdint>

#include "common/files.h"

namespace faultline::bench {

// Returns a blocking TCP socket with Nagle's algorithm turned off.
inline absl::StatusOr<Fd> DialLoopback(uint32_t port) {
  Fd fd(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const sockaddr_in address = {.sin_family = AF_INET,
                               .sin_port = htons(static_cast<uint16_t>(port)),
                               .sin_addr = {htonl(INADDR_LOOPBACK)}};
  const int on = 1;
  if (!fd.valid() ||
      connect(fd.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
      setsockopt(fd.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) != 0) {
    return SystemError(fmt::format("connect to port {}", port));
  }
  return fd;
}

}  // namespace faultline::bench
