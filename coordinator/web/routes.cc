#include "coordinator/web/routes.h"

#include <google/protobuf/wrappers.pb.h>

#include "absl/strings/ascii.h"
#include "common/messages.h"
#include "common/rpc/endpoint.h"
#include "common/rpc/methods.h"
#include "common/text.h"
#include "coordinator/web/console_files.h"
#include "coordinator/web/json_call.h"
#include "coordinator/web/replies.h"
#include "coordinator/web/session.h"

namespace faultline::coordinator {
namespace {

constexpr const char* kSignIn = "/session/start";
constexpr const char* kSignOut = "/session/end";
constexpr absl::Duration kSessionLifetime = absl::Hours(7 * 24);

constexpr std::size_t kMaxSessionBodyBytes = 4096;
constexpr std::size_t kMaxQuotedPathBytes = 200;

HttpReply ConsoleReply(const HttpRequestHead& request) {
  const ConsoleFile& file = ConsoleFileAt(request.path);
  const bool is_cached = request.Header("if-none-match") == file.etag;
  HttpReply reply = ReplyOfType(file.type, is_cached ? "" : std::string(file.content));
  if (is_cached) reply.status = 304;
  reply.headers["Cache-Control"] = "no-cache";
  reply.headers["ETag"] = file.etag;
  return reply;
}

bool IsLoopbackHost(const std::string& host) {
  const bool has_port = host.find(':') != std::string::npos && !host.ends_with(']');
  const absl::StatusOr<HostAndPort> parts = ParseHostAndPort(has_port ? host : host + ":80");
  return parts.ok() && IsLoopback(parts->host);
}

}  // namespace

// The cookie's name includes the port, since browsers share cookies among all ports of a host.
Routes::Routes(Gateway& gateway, bool secure, int port)
    : gateway_(gateway),
      secure_(secure),
      cookie_name_(fmt::format("{}faultline-{}", secure ? "__Host-" : "", port)) {
  for (const Method& method : AllMethods()) {
    if (method.access == Access::kRunner || method.access == Access::kJoinToken) continue;
    methods_["/api/v1/" + MethodForRequest(*method.request).name()] = &method;
  }
}

void Routes::Handle(const std::shared_ptr<HttpExchange>& exchange) const {
  const HttpRequestHead& request = exchange->request();
  if (const absl::Status status = CheckRequest(request); !status.ok()) {
    return exchange->Reply(ErrorReply(status), nullptr);
  }
  if (request.method != "POST") return exchange->Reply(ConsoleReply(request), nullptr);
  if (const auto method = methods_.find(request.path); method != methods_.end()) {
    return std::make_shared<JsonCall>(*method->second, exchange)
        ->Start(gateway_, CredentialsOf(request));
  }
  exchange->ReadBody(
      kMaxSessionBodyBytes, nullptr, [this, exchange](const absl::StatusOr<std::string>& body) {
        const auto reply = body.ok() ? ChangeSession(exchange->request(), *body) : body.status();
        exchange->Reply(reply.ok() ? *reply : ErrorReply(reply.status()), nullptr);
      });
}

absl::Status Routes::CheckRequest(const HttpRequestHead& request) const {
  // This prevents DNS rebinding, in which another site points its own name at this machine.
  if (!secure_ && !IsLoopbackHost(request.Header("host"))) {
    return absl::PermissionDeniedError("without TLS, the Host must be localhost or its address");
  }
  const std::string& path = request.path;
  if (request.method == "POST") {
    if (methods_.contains(path) || path == kSignIn || path == kSignOut) return absl::OkStatus();
    return Error(absl::StatusCode::kNotFound, "there is no method at {}",
                 Truncate(PrintableLine(path), kMaxQuotedPathBytes));
  }
  const bool reads = request.method == "GET" || request.method == "HEAD";
  if (reads && !path.starts_with("/api/")) return absl::OkStatus();
  return BadInput("methods are called with POST, such as POST /api/v1/ListJobs");
}

absl::StatusOr<HttpReply> Routes::ChangeSession(const HttpRequestHead& request,
                                                const std::string& body) const {
  // This prevents cross-site requests: a browser sends this content type only for a script of the
  // console's own origin.
  if (request.Header("content-type") != kJsonType) {
    return BadInput("the Content-Type must be {}", kJsonType);
  }
  if (request.path == kSignOut) return ReplyWithCookie("{}", "", absl::ZeroDuration());

  google::protobuf::StringValue secret;
  if (!FromJson(body, secret).ok()) return BadInput("the body must be a token, in quotes");
  ASSIGN_OR_RETURN(const std::string token, gateway_.SignIn(secret.value()));
  const SessionHalves session = SplitToken(token);
  return ReplyWithCookie(fmt::format(R"({{"csrf":"{}"}})", session.csrf), session.cookie,
                         kSessionLifetime);
}

Credentials Routes::CredentialsOf(const HttpRequestHead& request) const {
  constexpr std::string_view kScheme = "Bearer ";
  const std::string authorization = request.Header("authorization");
  const auto csrf = request.headers.find(absl::AsciiStrToLower(kCsrfHeader));
  Credentials credentials = {.tenant = request.Header(kTenantHeader)};
  if (csrf != request.headers.end()) {
    credentials.token = JoinToken(
        {.cookie = CookieIn(request.Header("cookie"), cookie_name_), .csrf = csrf->second});
  } else if (authorization.starts_with(kScheme)) {
    credentials.token = authorization.substr(kScheme.size());
  }
  return credentials;
}

HttpReply Routes::ReplyWithCookie(std::string json, const std::string& cookie,
                                  absl::Duration lifetime) const {
  HttpReply reply = ReplyOfType(kJsonType, std::move(json));
  reply.headers["Set-Cookie"] =
      fmt::format("{}={}; Path=/; Max-Age={}; HttpOnly; SameSite=Strict{}", cookie_name_, cookie,
                  absl::ToInt64Seconds(lifetime), secure_ ? "; Secure" : "");
  return reply;
}

}  // namespace faultline::coordinator
