// Routing the web server's HTTP requests.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "common/http/server.h"
#include "coordinator/web/gateway.h"

namespace faultline::coordinator {

// Routes each request to a method of the JSON API, to signing in or out, or to a file of the
// console.
class Routes {
 public:
  // `secure` is true if browsers connect over TLS. If it is false, the Host header must name
  // loopback.
  Routes(Gateway& gateway, bool secure, int port);

  // This is the HttpServer::Handler.
  void Handle(const std::shared_ptr<HttpExchange>& exchange) const;

 private:
  // Returns an error unless the request's host, method and path are acceptable.
  absl::Status CheckRequest(const HttpRequestHead& request) const;
  // Signs a browser in or out. Signing in splits the API token into two halves: a cookie, and a
  // CSRF token that the page sends in a header. CredentialsOf joins them again.
  absl::StatusOr<HttpReply> ChangeSession(const HttpRequestHead& request,
                                          const std::string& body) const;

  Credentials CredentialsOf(const HttpRequestHead& request) const;
  HttpReply ReplyWithCookie(std::string json, const std::string& cookie,
                            absl::Duration lifetime) const;

  Gateway& gateway_;
  const bool secure_;
  const std::string cookie_name_;
  // The key is the method's URL path.
  std::map<std::string, const Method*> methods_;
};

}  // namespace faultline::coordinator
