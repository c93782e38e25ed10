#include "common/http/status_server.h"

#include <httplib.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "common/logging.h"
#include "common/rpc/endpoint.h"
#include "common/text.h"

namespace faultline {
namespace {

void Reply(httplib::Response& response, int status, const std::string& text) {
  response.status = status;
  response.set_content(text, "text/plain; version=0.0.4; charset=utf-8");
  response.set_header("X-Content-Type-Options", "nosniff");
}

httplib::Server::Handler Answering(std::function<absl::StatusOr<std::string>()> source) {
  return [source = std::move(source)](const httplib::Request&, httplib::Response& response) {
    const absl::StatusOr<std::string> text = source();
    Reply(response, text.ok() ? 200 : 503, text.ok() ? *text : MessageOf(text.status()) + "\n");
  };
}

int HttpStatusOf(const absl::Status& status) {
  if (status.ok()) return 200;
  if (absl::IsInvalidArgument(status)) return 400;
  if (absl::IsUnauthenticated(status)) return 401;
  return absl::IsOutOfRange(status) ? 413 : 503;
}

// The library's own limit misses chunked and compressed bodies.
absl::StatusOr<HttpPost> ReadPost(const StatusServer::Route& route, const httplib::Request& request,
                                  const httplib::ContentReader& read) {
  if (request.is_multipart_form_data()) return BadInput("the body cannot be a form");
  HttpPost post = {.path = request.path.substr(route.prefix.size())};
  for (const auto& [name, value] : request.headers) {
    post.headers.emplace(absl::AsciiStrToLower(name), value);
  }
  bool fits = request.get_header_value<uint64_t>("Content-Length") <= route.max_body_bytes;
  const bool whole = fits && read([&](const char* data, std::size_t size) {
                       fits = post.body.size() + size <= route.max_body_bytes;
                       if (fits) post.body.append(data, size);
                       return fits;
                     });
  if (!fits) {
    return Error(absl::StatusCode::kOutOfRange, "the body is over {} bytes", route.max_body_bytes);
  }
  if (!whole) return BadInput("the body is cut short");
  return post;
}

httplib::Server::HandlerWithContentReader Taking(const StatusServer::Route& route) {
  return [route](const httplib::Request& request, httplib::Response& response,
                 const httplib::ContentReader& read) {
    const absl::StatusOr<HttpPost> post = ReadPost(route, request, read);
    const absl::StatusOr<std::string> text = post.ok() ? route.answer(*post) : post.status();
    Reply(response, HttpStatusOf(text.status()), text.value_or(MessageOf(text.status())) + "\n");
  };
}

// Or the library would read their bodies, of any size, before it finds that nothing takes them.
httplib::Server::HandlerWithResponse RefusingStrays(std::vector<StatusServer::Route> routes) {
  return
      [routes = std::move(routes)](const httplib::Request& request, httplib::Response& response) {
        const auto takes_it = [&request](const StatusServer::Route& route) {
          return request.method == "POST" && request.path.starts_with(route.prefix);
        };
        const bool plain_path =
            request.path.size() <= 200 && PrintableLine(request.path) == request.path;
        if (request.method == "GET" || request.method == "HEAD" ||
            (plain_path && std::ranges::any_of(routes, takes_it))) {
          return httplib::Server::HandlerResponse::Unhandled;
        }
        Reply(response, 404, "nothing takes this request\n");
        return httplib::Server::HandlerResponse::Handled;
      };
}

}  // namespace

StatusServer::StatusServer(const Sources& sources) : server_(std::make_unique<httplib::Server>()) {
  // The library's default would share the port with another process.
  server_->set_socket_options([](int socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  server_->set_pre_routing_handler(RefusingStrays(sources.routes));
  // An idle connection would hold one of the few threads, and delay a shutdown.
  server_->set_keep_alive_max_count(1);
  server_->Get("/healthz", Answering([] { return "ok\n"; }));
  server_->Get("/readyz", Answering([ready = sources.ready]() -> absl::StatusOr<std::string> {
                 RETURN_IF_ERROR(ready());
                 return "ok\n";
               }));
  server_->Get("/metrics", Answering(sources.metrics));
  for (const Route& route : sources.routes) server_->Post(route.prefix + ".*", Taking(route));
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
