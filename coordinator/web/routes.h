#pragma once

#include <map>
#include <memory>
#include <string>

#include "common/http/server.h"
#include "coordinator/web/gateway.h"

namespace faultline::coordinator {

// What each HTTP request is answered with.
class Routes {
 public:
  // `secure`: browsers come over TLS. If not, they must come by a name for loopback.
  Routes(Gateway& gateway, bool secure, int port);

  // An HttpServer::Handler.
  void Handle(const std::shared_ptr<HttpExchange>& exchange) const;

 private:
  absl::Status Screen(const HttpRequestHead& request) const;
  absl::StatusOr<HttpReply> ChangeSession(const HttpRequestHead& request,
                                          const std::string& body) const;

  Credentials CredentialsOf(const HttpRequestHead& request) const;
  HttpReply ReplyWithCookie(std::string json, const std::string& cookie,
                            absl::Duration lifetime) const;

  Gateway& gateway_;
  const bool secure_;
  const std::string cookie_name_;
  // By path.
  std::map<std::string, const Method*> methods_;
};

}  // namespace faultline::coordinator
