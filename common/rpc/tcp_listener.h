// Accepting connections, and what every server allows a connection.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "absl/time/time.h"
#include "common/files.h"

namespace faultline {

// For the TLS handshake and the first headers.
inline constexpr absl::Duration kHandshakeTimeout = absl::Seconds(10);

// How long a peer may take to send or to read this much.
inline absl::Duration TransferTimeout(std::size_t bytes) {
  constexpr std::size_t kMinBytesPerSecond = 16 << 10;
  return absl::Seconds(30) + absl::Seconds(bytes / kMinBytesPerSecond);
}

// How many files this process may have open.
int OpenFileLimit();

// Raises that limit as far as the process may.
void RaiseOpenFileLimit();

// Accepts connections on a thread of its own, from Start until it is destroyed.
class TcpListener {
 public:
  // Takes the descriptor of a non-blocking socket, which it must close.
  using Accept = std::function<void(int socket)>;

  // Listens on each address of HOST:PORT. Bad input if there is none that it can have. The
  // host `::` takes IPv4 too.
  static absl::StatusOr<std::unique_ptr<TcpListener>> Bind(const std::string& address);
  ~TcpListener();

  // For an address whose port is 0, the one that was chosen.
  int port() const { return port_; }

  // A connection that comes while the process has `max_open_files` open is closed at once, so that
  // connections never take the descriptors that files need.
  void Start(int max_open_files, Accept accept);

 private:
  TcpListener() = default;

  void Serve(const std::stop_token& stop, int max_open_files, const Accept& accept) const;

  std::vector<Fd> sockets_;
  int port_ = 0;
  std::jthread thread_;
};

}  // namespace faultline
