#include "common/http/status_server.h"

#include <algorithm>
#include <utility>

#include "common/logging.h"
#include "common/rpc/tcp_listener.h"
#include "common/text.h"

namespace faultline {
namespace {

constexpr std::size_t kMaxStatusPathBytes = 200;
// The memory charged for each queued request, in addition to its body.
constexpr std::size_t kWaitingRequestBytes = 128 << 10;

void ReplyWithText(HttpExchange& exchange, int status, std::string text) {
  exchange.Reply({.status = status,
                  .headers = {{"Content-Type", "text/plain; version=0.0.4; charset=utf-8"},
                              {"X-Content-Type-Options", "nosniff"}},
                  .body = std::move(text)},
                 nullptr);
}

// Replies with a 4xx status if the client caused the error, and otherwise with 503.
void ReplyWithError(HttpExchange& exchange, const absl::Status& error) {
  const bool is_client_error = absl::IsInvalidArgument(error) || absl::IsUnauthenticated(error) ||
                               absl::IsOutOfRange(error) || absl::IsResourceExhausted(error);
  ReplyWithText(exchange, is_client_error ? HttpStatusOf(error.code()) : 503,
                MessageOf(error) + "\n");
}

}  // namespace

StatusServer::StatusServer(Sources sources)
    : sources_(std::move(sources)),
      waiting_bytes_({.share = 32 << 20, .total = 128 << 20, .unit = "bytes of waiting requests"}),
      probe_workers_({.max_threads = 2, .max_threads_per_key = 1}),
      route_workers_({.max_threads = 8, .max_threads_per_key = 2, .niceness = 10}) {}

absl::StatusOr<std::unique_ptr<StatusServer>> StatusServer::Start(const std::string& address,
                                                                  const Sources& sources) {
  if (address.empty()) return nullptr;
  std::unique_ptr<StatusServer> self(new StatusServer(sources));
  // The server stops accepting connections once the process has this many open files. The daemon's
  // other servers stop at lower numbers, so health probes are still answered when those are full.
  ASSIGN_OR_RETURN(self->server_,
                   HttpServer::Bind(address, {.max_open_files = OpenFileLimit() / 16 * 15}));
  self->server_->Start(std::bind_front(&StatusServer::Handle, self.get()));
  Log(LogLevel::kInfo, "serving HTTP on port {}", self->server_->port());
  return self;
}

void StatusServer::Handle(const std::shared_ptr<HttpExchange>& exchange) {
  const HttpRequestHead& request = exchange->request();
  const std::string& path = request.path;
  const bool reads = request.method == "GET" || request.method == "HEAD";
  if (reads && path == "/healthz") return ReplyWithText(*exchange, 200, "ok\n");
  if (reads && path == "/metrics") return Probe(exchange, sources_.metrics);
  if (reads && path == "/readyz") {
    return Probe(exchange, [this]() -> absl::StatusOr<std::string> {
      RETURN_IF_ERROR(sources_.ready());
      return "ok\n";
    });
  }

  const auto route = std::ranges::find_if(
      sources_.routes, [&path](const Route& each) { return path.starts_with(each.prefix); });
  const bool plain_path = path.size() <= kMaxStatusPathBytes && PrintableLine(path) == path;
  if (request.method != "POST" || !plain_path || route == sources_.routes.end()) {
    return ReplyWithText(*exchange, 404, "nothing takes this request\n");
  }
  exchange->ReadBody(route->max_body_bytes, nullptr,
                     [this, exchange, route](absl::StatusOr<std::string> body) {
                       if (!body.ok()) return ReplyWithError(*exchange, body.status());
                       Deliver(exchange, *route, *std::move(body));
                     });
}

// Concurrent requests for one path share a single call of `source`.
void StatusServer::Probe(const std::shared_ptr<HttpExchange>& exchange, Source source) {
  const std::string& path = exchange->request().path;
  const absl::MutexLock lock(&mutex_);
  std::vector<std::shared_ptr<HttpExchange>>& waiting = probes_[path];
  const bool is_scheduled = !waiting.empty();
  std::erase_if(waiting, [](const auto& each) { return each->hang_up().stop_requested(); });
  waiting.push_back(exchange);
  if (is_scheduled) return;

  probe_workers_.Run(path, [this, path, source = std::move(source)] {
    std::vector<std::shared_ptr<HttpExchange>> answered;
    {
      const absl::MutexLock swap_lock(&mutex_);
      answered.swap(probes_[path]);
    }
    const absl::StatusOr<std::string> text = source();
    for (const auto& each : answered) {
      ReplyWithText(*each, text.ok() ? 200 : 503, text.value_or(MessageOf(text.status()) + "\n"));
    }
  });
}

void StatusServer::Deliver(const std::shared_ptr<HttpExchange>& exchange, const Route& route,
                           std::string body) {
  const HttpRequestHead& request = exchange->request();
  const auto held = std::make_shared<Budget::Reservation>(waiting_bytes_.For(request.path));
  if (const absl::Status refusal = held->Grow(kWaitingRequestBytes + body.size()); !refusal.ok()) {
    return ReplyWithError(*exchange, refusal);
  }
  HttpPost post = {.path = request.path.substr(route.prefix.size()),
                   .headers = request.headers,
                   .body = std::move(body)};
  route_workers_.Run(request.path, [exchange, &route, held, post = std::move(post)] {
    const absl::StatusOr<std::string> text = route.answer(post);
    if (!text.ok()) return ReplyWithError(*exchange, text.status());
    ReplyWithText(*exchange, 200, *text + "\n");
  });
}

}  // namespace faultline
