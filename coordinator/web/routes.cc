#include "coordinator/web/routes.h"

#include <google/protobuf/wrappers.pb.h>

#include "common/limits.h"
#include "common/rpc/endpoint.h"
#include "common/rpc/methods.h"
#include "common/text.h"
#include "coordinator/web/console_files.h"
#include "coordinator/web/json.h"
#include "coordinator/web/session.h"
#include "faultline/v1/job_service.pb.h"

namespace faultline::coordinator {
namespace {

constexpr const char* kJson = "application/json";
constexpr const char* kSignIn = "/session/start";
constexpr const char* kSignOut = "/session/end";
constexpr absl::Duration kSessionLifetime = absl::Hours(7 * 24);

// What is read from someone who has not been admitted.
constexpr std::size_t kMaxStrangerBytes = 4096;
constexpr std::size_t kMaxPathBytes = 200;

const httplib::Headers kSecurityHeaders = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
     "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
     "require-trusted-types-for 'script'"},
    {"Cross-Origin-Opener-Policy", "same-origin"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Referrer-Policy", "no-referrer"},
    {"X-Content-Type-Options", "nosniff"},
};

// An upload's content grows by a third in base64.
std::size_t MaxBodyBytes(const Method& method) {
  const bool uploads = method.request == &v1::UploadRequest::default_instance();
  return uploads ? kMaxMessageBytes / 3 * 4 : 4 * kMaxSpecBytes;
}

// The library's own limit misses chunked and compressed bodies.
absl::StatusOr<std::string> ReadBody(const httplib::Request& request,
                                     const httplib::ContentReader& read, std::size_t limit) {
  if (request.is_multipart_form_data()) return BadInput("the body must be JSON, not a form");
  // The library would wait for such a request's connection to close.
  if (!request.has_header("Content-Length") && !request.has_header("Transfer-Encoding")) return "";
  std::string body;
  bool fits = request.get_header_value<uint64_t>("Content-Length") <= limit;
  const bool whole = fits && read([&](const char* data, std::size_t size) {
                       fits = body.size() + size <= limit;
                       if (fits) body.append(data, size);
                       return fits;
                     });
  if (!fits) return Error(absl::StatusCode::kOutOfRange, "the body is over {} bytes", limit);
  if (!whole) return BadInput("the body is cut short");
  return body;
}

// Only a script of the console's own origin can send this type.
absl::StatusOr<std::string> ReadFromConsole(const httplib::Request& request,
                                            const httplib::ContentReader& read) {
  ASSIGN_OR_RETURN(std::string body, ReadBody(request, read, kMaxStrangerBytes));
  if (request.get_header_value("Content-Type") != kJson) {
    return BadInput("the Content-Type must be {}", kJson);
  }
  return body;
}

void Refuse(httplib::Response& response, const absl::Status& error) {
  response.status = HttpStatusOf(error.code());
  if (absl::IsUnauthenticated(error)) response.set_header("WWW-Authenticate", "Bearer");
  response.set_content(ErrorJson(error) + "\n", kJson);
}

void ServeConsole(const httplib::Request& request, httplib::Response& response) {
  const ConsoleFile& file = ConsoleFileAt(request.path);
  response.set_header("Cache-Control", "no-cache");
  response.set_header("ETag", file.etag);
  if (request.get_header_value("If-None-Match") == file.etag) {
    response.status = 304;
    return;
  }
  response.set_content(file.content.data(), file.content.size(), file.type);
}

bool NamesLoopback(const std::string& host) {
  const bool has_port = host.find(':') != std::string::npos && !host.ends_with(']');
  const absl::StatusOr<HostAndPort> parts = ParseHostAndPort(has_port ? host : host + ":80");
  return parts.ok() && IsLoopback(parts->host);
}

// The library would cut any answer into the ranges asked for, and compress it, secrets and all,
// with Brotli at its slowest. It has no setting for either, and the request is not really constant.
void AskForThePlainAnswer(const httplib::Request& request) {
  auto& plain = const_cast<httplib::Request&>(request);  // NOLINT(*-const-cast)
  plain.ranges.clear();
  plain.headers.erase("Accept-Encoding");
}

}  // namespace

// Browsers do not keep the cookies of a host's ports apart.
Routes::Routes(Gateway& gateway, bool secure, int port)
    : gateway_(gateway),
      secure_(secure),
      cookie_name_(fmt::format("{}faultline-{}", secure ? "__Host-" : "", port)) {
  for (const Method& method : AllMethods()) {
    if (method.access == Access::kRunner || method.access == Access::kJoinToken) continue;
    methods_["/api/v1/" + MethodTaking(*method.request).name()] = &method;
  }
}

void Routes::AddTo(httplib::Server& server) {
  using Handling = httplib::Server::HandlerResponse;
  server.set_default_headers(kSecurityHeaders);
  server.set_pre_routing_handler([this](const Request& request, Response& response) {
    AskForThePlainAnswer(request);
    if (const absl::Status refusal = Screen(request); !refusal.ok()) {
      Refuse(response, refusal);
      return Handling::Handled;
    }
    if (request.method == "POST") return Handling::Unhandled;
    ServeConsole(request, response);
    return Handling::Handled;
  });
  server.Post(".*", [this](const Request& request, Response& response, const Body& body) {
    response.set_header("Cache-Control", "no-store");
    absl::Status status;
    if (request.path == kSignIn) {
      status = SignIn(request, response, body);
    } else if (request.path == kSignOut) {
      status = SignOut(request, response, body);
    } else {
      status = Answer(request, response, body);
    }
    if (!status.ok()) Refuse(response, status);
  });
}

absl::Status Routes::Screen(const Request& request) const {
  // Or a page elsewhere could point its own name at this machine.
  if (!secure_ && !NamesLoopback(request.get_header_value("Host"))) {
    return absl::PermissionDeniedError("without TLS, the Host must be localhost or its address");
  }
  const std::string& path = request.path;
  if (request.method == "POST") {
    if (methods_.contains(path) || path == kSignIn || path == kSignOut) return absl::OkStatus();
    return Error(absl::StatusCode::kNotFound, "there is no method at {}",
                 Truncate(PrintableLine(path), kMaxPathBytes));
  }
  const bool reads = request.method == "GET" || request.method == "HEAD";
  if (reads && !path.starts_with("/api/")) return absl::OkStatus();
  return BadInput("methods are called with POST, such as POST /api/v1/ListJobs");
}

absl::Status Routes::SignIn(const Request& request, Response& response, const Body& body) {
  ASSIGN_OR_RETURN(const std::string json, ReadFromConsole(request, body));
  google::protobuf::StringValue secret;
  if (!ParseRequest(json, secret).ok()) return BadInput("the body must be a token, in quotes");
  ASSIGN_OR_RETURN(const std::string token, gateway_.SignIn(secret.value()));

  const SessionHalves session = SplitToken(token);
  SetCookie(response, session.cookie, kSessionLifetime);
  response.set_content(fmt::format(R"({{"csrf":"{}"}})", session.csrf), kJson);
  return absl::OkStatus();
}

absl::Status Routes::SignOut(const Request& request, Response& response, const Body& body) const {
  RETURN_IF_ERROR(ReadFromConsole(request, body).status());
  SetCookie(response, "", absl::ZeroDuration());
  response.set_content("{}", kJson);
  return absl::OkStatus();
}

absl::Status Routes::Answer(const Request& request, Response& response, const Body& body) {
  const Method& method = *methods_.at(request.path);
  absl::StatusOr<Gateway::Invoke> invoke = gateway_.Admit(method, CredentialsOf(request));
  // Closing a connection with a body unread could cost the client its answer.
  const absl::StatusOr<std::string> json =
      ReadBody(request, body, invoke.ok() ? MaxBodyBytes(method) : kMaxStrangerBytes);
  RETURN_IF_ERROR(invoke.status());
  RETURN_IF_ERROR(json.status());

  std::shared_ptr<Message> message(method.request->New());
  RETURN_IF_ERROR(ParseRequest(*json, *message));
  if (MethodTaking(*message).server_streaming()) {
    return Stream(*std::move(invoke), std::move(message), response);
  }
  const auto send = [&response](const Message& answer) {
    ASSIGN_OR_RETURN(const std::string text, CompactJson(answer));
    response.set_content(text + "\n", kJson);
    return absl::OkStatus();
  };
  return (*invoke)(std::move(message), send, [this] { return !stopping_; });
}

absl::Status Routes::Stream(Gateway::Invoke invoke, std::shared_ptr<Message> message,
                            Response& response) {
  if (++streams_ > kMostStreams) {
    --streams_;
    return absl::ResourceExhaustedError("too many streams are open; try again, or poll");
  }
  const auto provide = [this, invoke = std::move(invoke), message = std::move(message)](
                           std::size_t /*offset*/, httplib::DataSink& sink) {
    const auto write_line = [&sink](std::string line) {
      line += '\n';
      return sink.write(line.data(), line.size()) ? absl::OkStatus() : absl::CancelledError();
    };
    const auto send = [&write_line](const Message& answer) {
      ASSIGN_OR_RETURN(const std::string text, CompactJson(answer));
      return write_line(fmt::format(R"({{"result":{}}})", text));
    };
    const absl::Status end =
        invoke(message, send, [this, &sink] { return !stopping_ && sink.is_writable(); });
    if (!end.ok()) write_line(ErrorJson(end)).IgnoreError();
    sink.done();
    return true;
  };
  // Asks nginx to pass each line on at once.
  response.set_header("X-Accel-Buffering", "no");
  response.set_chunked_content_provider("application/x-ndjson", provide,
                                        [this](bool /*success*/) { --streams_; });
  return absl::OkStatus();
}

Credentials Routes::CredentialsOf(const Request& request) const {
  constexpr std::string_view kScheme = "Bearer ";
  const std::string authorization = request.get_header_value("Authorization");
  Credentials credentials = {.tenant = request.get_header_value(kTenantHeader)};
  if (request.has_header(kCsrfHeader)) {
    credentials.token =
        JoinToken({.cookie = CookieIn(request.get_header_value("Cookie"), cookie_name_),
                   .csrf = request.get_header_value(kCsrfHeader)});
  } else if (authorization.starts_with(kScheme)) {
    credentials.token = authorization.substr(kScheme.size());
  }
  return credentials;
}

void Routes::SetCookie(Response& response, const std::string& value,
                       absl::Duration lifetime) const {
  response.set_header(
      "Set-Cookie",
      fmt::format("{}={}; Path=/; Max-Age={}; HttpOnly; SameSite=Strict{}", cookie_name_, value,
                  absl::ToInt64Seconds(lifetime), secure_ ? "; Secure" : ""));
}

}  // namespace faultline::coordinator
