#pragma once

#include <httplib.h>

#include <atomic>
#include <map>
#include <memory>
#include <string>

#include "coordinator/web/gateway.h"

namespace faultline::coordinator {

// What each HTTP request is answered with. Thread-safe.
class Routes {
 public:
  // Each stream holds a thread for as long as it lasts.
  static constexpr int kMostStreams = 96;

  // `secure`: browsers come over TLS. If not, they must come by a name for loopback.
  Routes(Gateway& gateway, bool secure, int port);

  void AddTo(httplib::Server& server);

  // Streams end soon afterwards.
  void Stop() { stopping_ = true; }

 private:
  using Request = httplib::Request;
  using Response = httplib::Response;
  using Body = httplib::ContentReader;

  absl::Status Screen(const Request& request) const;
  absl::Status SignIn(const Request& request, Response& response, const Body& body);
  absl::Status SignOut(const Request& request, Response& response, const Body& body) const;
  absl::Status Answer(const Request& request, Response& response, const Body& body);
  absl::Status Stream(Gateway::Invoke invoke, std::shared_ptr<Message> message, Response& response);

  Credentials CredentialsOf(const Request& request) const;
  void SetCookie(Response& response, const std::string& value, absl::Duration lifetime) const;

  Gateway& gateway_;
  const bool secure_;
  const std::string cookie_name_;
  // By path.
  std::map<std::string, const Method*> methods_;
  std::atomic<int> streams_ = 0;
  std::atomic<bool> stopping_ = false;
};

}  // namespace faultline::coordinator
