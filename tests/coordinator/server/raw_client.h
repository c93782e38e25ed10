// A client that controls exactly which bytes a server receives, and when.
#pragma once

#include <string>
#include <string_view>

#include "common/files.h"

namespace faultline::testing {

// A TCP connection to a port on loopback. It sends and reads only when a method is called.
class RawClient {
 public:
  explicit RawClient(int port);

  int local_port() const;

  // Stops early if the server has closed the connection.
  RawClient& Send(std::string_view bytes);

  // Waits until the received bytes contain `text` or the server closes the connection, and returns
  // all of them.
  std::string ReadUntil(std::string_view text);
  std::string ReadToEnd();

  // Returns true if the server has closed the connection. Discards received bytes, and does not
  // wait.
  bool IsClosed();

 private:
  bool ReadMore();

  Fd socket_;
  std::string received_;
};

// Returns the request line and headers of a call of the JSON API.
std::string PostHead(const std::string& method, const std::string& token, std::size_t body_bytes);

// Returns the whole HTTP response.
std::string HttpGet(int port, const std::string& path, const std::string& headers = "");

}  // namespace faultline::testing
