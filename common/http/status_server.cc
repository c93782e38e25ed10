#include "common/http/status_server.h"

#include <httplib.h>

#include "common/logging.h"
#include "common/rpc/endpoint.h"

namespace faultline {
namespace {

httplib::Server::Handler Answering(std::function<absl::StatusOr<std::string>()> source) {
  return [source = std::move(source)](const httplib::Request&, httplib::Response& response) {
    const absl::StatusOr<std::string> text = source();
    response.status = text.ok() ? 200 : 503;
    response.set_content(text.ok() ? *text : MessageOf(text.status()) + "\n",
                         "text/plain; version=0.0.4; charset=utf-8");
    response.set_header("X-Content-Type-Options", "nosniff");
  };
}

}  // namespace

StatusServer::StatusServer(const Sources& sources) : server_(std::make_unique<httplib::Server>()) {
  // The library's default would share the port with another process.
  server_->set_socket_options([](int socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  server_->set_payload_max_length(0);
  // An idle connection would hold one of the few threads, and delay a shutdown.
  server_->set_keep_alive_max_count(1);
  server_->Get("/healthz", Answering([] { return "ok\n"; }));
  server_->Get("/readyz", Answering([ready = sources.ready]() -> absl::StatusOr<std::string> {
                 RETURN_IF_ERROR(ready());
                 return "ok\n";
               }));
  server_->Get("/metrics", Answering(sources.metrics));
}

absl::StatusOr<std::unique_ptr<StatusServer>> StatusServer::Start(const std::string& address,
                                                                  const Sources& sources) {
  if (address.empty()) return nullptr;
  ASSIGN_OR_RETURN(const HostAndPort parts, ParseHostAndPort(address));
  std::unique_ptr<StatusServer> self(new StatusServer(sources));
  httplib::Server& server = *self->server_;

  int port = parts.port;
  if (port == 0) {
    port = server.bind_to_any_port(parts.host);
  } else if (!server.bind_to_port(parts.host, port)) {
    port = -1;
  }
  if (port <= 0) return BadInput("cannot listen on {}: it is in use or not this host's", address);

  self->thread_ = std::thread([&server] { server.listen_after_bind(); });
  // Until it runs, stop() would do nothing.
  while (!server.is_running()) std::this_thread::yield();
  Log(LogLevel::kInfo, "serving HTTP on port {}", port);
  return self;
}

StatusServer::~StatusServer() {
  server_->stop();
  if (thread_.joinable()) thread_.join();
}

}  // namespace faultline
