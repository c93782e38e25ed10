#pragma once

#include <string>
#include <string_view>

#include "common/files.h"

namespace faultline::testing {

// A TCP connection to a port on loopback, which sends and reads only when it is told to.
class RawClient {
 public:
  explicit RawClient(int port);

  int local_port() const;

  // Stops early if the server has closed the connection.
  RawClient& Send(std::string_view bytes);

  // All that has arrived, once that holds `text` or the server has closed the connection.
  std::string ReadUntil(std::string_view text);
  std::string ReadToEnd();

  // Whether the server has closed it. Discards what has arrived, and does not wait.
  bool IsClosed();

 private:
  bool ReadMore();

  Fd socket_;
  std::string received_;
};

// The start of a call of the JSON API, up to its body.
std::string PostHead(const std::string& method, const std::string& token, std::size_t body_bytes);

// The whole reply.
std::string HttpGet(int port, const std::string& path, const std::string& headers = "");

}  // namespace faultline::testing
