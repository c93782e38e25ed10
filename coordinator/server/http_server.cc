#include "coordinator/server/http_server.h"

#include <httplib.h>

#include "common/rpc/endpoint.h"

namespace faultline::coordinator {

HttpServer::HttpServer() : server_(std::make_unique<httplib::Server>()) {
  // The library's default would share the port with another process.
  server_->set_socket_options([](int socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  server_->set_payload_max_length(0);
  server_->Get("/(healthz|readyz)", [](const httplib::Request&, httplib::Response& response) {
    response.set_content("ok\n", "text/plain");
  });
}

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Start(const std::string& address) {
  ASSIGN_OR_RETURN(const HostAndPort parts, ParseHostAndPort(address));
  std::unique_ptr<HttpServer> http(new HttpServer());
  httplib::Server& server = *http->server_;
  if (parts.port == 0) {
    http->port_ = server.bind_to_any_port(parts.host);
  } else if (server.bind_to_port(parts.host, parts.port)) {
    http->port_ = parts.port;
  }
  if (http->port_ <= 0) {
    return BadInput("cannot listen on {}: it is in use or not this host's", address);
  }
  http->thread_ = std::thread([&server] { server.listen_after_bind(); });
  // Until it runs, stop() would do nothing.
  while (!server.is_running()) std::this_thread::yield();
  return http;
}

HttpServer::~HttpServer() {
  server_->stop();
  if (thread_.joinable()) thread_.join();
}

}  // namespace faultline::coordinator
