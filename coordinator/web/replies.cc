#include "coordinator/web/replies.h"

#include <utility>

#include "coordinator/web/json.h"

namespace faultline::coordinator {
namespace {

constexpr const char* kContentSecurityPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'";

}  // namespace

HttpReply ReplyOfType(const std::string& content_type, std::string body) {
  return {.headers = {{"Cache-Control", "no-store"},
                      {"Content-Security-Policy", kContentSecurityPolicy},
                      {"Content-Type", content_type},
                      {"Cross-Origin-Opener-Policy", "same-origin"},
                      {"Cross-Origin-Resource-Policy", "same-origin"},
                      {"Referrer-Policy", "no-referrer"},
                      {"X-Content-Type-Options", "nosniff"}},
          .body = std::move(body)};
}

HttpReply ErrorReply(const absl::Status& error) {
  HttpReply reply = ReplyOfType(kJsonType, ErrorJson(error) + "\n");
  reply.status = HttpStatusOf(error.code());
  if (absl::IsUnauthenticated(error)) reply.headers["WWW-Authenticate"] = "Bearer";
  return reply;
}

}  // namespace faultline::coordinator
