#include "tests/coordinator/server/raw_client.h"

#include <netinet/in.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>

#include "common/text.h"
#include "tests/support/testing.h"

namespace faultline::testing {

RawClient::RawClient(int port) : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const sockaddr_in address = {.sin_family = AF_INET,
                               .sin_port = htons(static_cast<uint16_t>(port)),
                               .sin_addr = {htonl(INADDR_LOOPBACK)}};
  if (connect(socket_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    Must(SystemError("connect"));
  }
}

int RawClient::local_port() const {
  sockaddr_in address{};
  socklen_t size = sizeof address;
  getsockname(socket_.get(), reinterpret_cast<sockaddr*>(&address), &size);
  return ntohs(address.sin_port);
}

RawClient& RawClient::Send(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0) break;
    bytes.remove_prefix(sent);
  }
  return *this;
}

std::string RawClient::ReadUntil(std::string_view text) {
  while (!Contains(received_, text) && ReadMore()) {
  }
  return received_;
}

std::string RawClient::ReadToEnd() {
  while (ReadMore()) {
  }
  return received_;
}

bool RawClient::IsClosed() {
  std::array<char, 4096> buffer{};
  ssize_t size = 1;
  while (size > 0) size = recv(socket_.get(), buffer.data(), buffer.size(), MSG_DONTWAIT);
  return size == 0 || errno != EAGAIN;
}

bool RawClient::ReadMore() {
  std::array<char, 4096> buffer{};
  const ssize_t size = recv(socket_.get(), buffer.data(), buffer.size(), 0);
  if (size > 0) received_.append(buffer.data(), size);
  return size > 0;
}

std::string PostHead(const std::string& method, const std::string& token, std::size_t body_bytes) {
  return fmt::format(
      "POST /api/v1/{} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {}\r\n"
      "Content-Length: {}\r\n\r\n",
      method, token, body_bytes);
}

std::string HttpGet(int port, const std::string& path, const std::string& headers) {
  return RawClient(port)
      .Send(fmt::format("GET {} HTTP/1.1\r\nHost: localhost\r\n{}\r\n", path, headers))
      .ReadToEnd();
}

}  // namespace faultline::testing
