#include "coordinator/web/web_server.h"

#include <httplib.h>

#include <optional>
#include <thread>

#include "common/rpc/endpoint.h"
#include "coordinator/web/routes.h"
#include "coordinator/web/tls.h"

namespace faultline::coordinator {
namespace {

constexpr int kThreads = Routes::kMostStreams + 32;

std::unique_ptr<httplib::Server> MakeServer(ServerTls* tls) {
  if (tls == nullptr) return std::make_unique<httplib::Server>();
  return std::make_unique<httplib::SSLServer>([tls](SSL_CTX& context) {
    tls->Configure(context);
    return true;
  });
}

class RunningWebServer final : public WebServer {
 public:
  explicit RunningWebServer(std::unique_ptr<ServerTls> tls)
      : tls_(std::move(tls)), server_(MakeServer(tls_.get())) {
    server_->new_task_queue = [] { return new httplib::ThreadPool(kThreads); };
    // The library's default would share the port with another process.
    server_->set_socket_options([this](int socket) {
      const int yes = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
      socket_ = socket;
    });
    // An idle connection would hold a thread, and a refused body would be read as the next request.
    server_->set_keep_alive_max_count(1);
    server_->set_tcp_nodelay(true);
  }

  ~RunningWebServer() override {
    if (routes_) routes_->Stop();
    server_->stop();
  }

  bool Listen(const HostAndPort& address, Gateway& gateway, bool secure) {
    if (address.port == 0) {
      port_ = server_->bind_to_any_port(address.host);
    } else if (server_->bind_to_port(address.host, address.port)) {
      port_ = address.port;
    }
    if (port_ <= 0) return false;
    // The library's backlog of five is less than one page's calls.
    listen(socket_, SOMAXCONN);

    routes_.emplace(gateway, secure, port_).AddTo(*server_);
    thread_ = std::jthread([this] { server_->listen_after_bind(); });
    // Until it runs, stop() would do nothing.
    while (!server_->is_running()) std::this_thread::yield();
    return true;
  }

  int port() const override { return port_; }

 private:
  std::unique_ptr<ServerTls> tls_;
  std::unique_ptr<httplib::Server> server_;
  std::optional<Routes> routes_;
  int socket_ = -1;
  int port_ = 0;
  std::jthread thread_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<WebServer>> WebServer::Start(const Listener& listener,
                                                            Gateway& gateway) {
  RETURN_IF_ERROR(CheckProtection(listener));
  ASSIGN_OR_RETURN(const HostAndPort address, ParseHostAndPort(listener.address));
  std::unique_ptr<ServerTls> tls;
  if (listener.has_tls()) {
    ASSIGN_OR_RETURN(tls, ServerTls::Follow(listener));
  }
  auto server = std::make_unique<RunningWebServer>(std::move(tls));
  if (server->Listen(address, gateway, listener.has_tls() || listener.behind_tls_proxy)) {
    return server;
  }
  return BadInput("cannot listen on {}: it is in use or not this host's", listener.address);
}

}  // namespace faultline::coordinator
