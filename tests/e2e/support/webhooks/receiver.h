#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "absl/synchronization/mutex.h"
#include "faultline/v1/notification_service.pb.h"

namespace httplib {
class Server;
}  // namespace httplib

namespace faultline::testing {

struct Webhook {
  std::string path;
  // Names are in lower case.
  std::map<std::string, std::string> headers;
  std::string body;

  // Parses the body. Fails the test if it is not a WebhookBody.
  v1::WebhookBody Parsed() const;

  // Verifies the signature in the way that the manual describes for receivers.
  bool IsSignedWith(const std::string& secret) const;
};

// A loopback server that records the requests posted to it. A fleet's coordinator can reach it only
// with `--allow-private 127.0.0.1`. Thread-safe.
class WebhookReceiver {
 public:
  WebhookReceiver();
  ~WebhookReceiver();

  std::string Url(const std::string& path = "/hook", const std::string& host = "127.0.0.1") const;

  // Sets the response to later requests. The default is 200.
  void AnswerWith(int status, std::map<std::string, std::string> headers = {});

  std::vector<Webhook> received() const;

  // Waits for the first webhook with an event of this type. Fails the test if none arrives.
  Webhook Await(const std::string& type) const;

 private:
  mutable absl::Mutex mutex_;
  std::vector<Webhook> received_ ABSL_GUARDED_BY(mutex_);
  int status_ ABSL_GUARDED_BY(mutex_) = 200;
  std::map<std::string, std::string> headers_ ABSL_GUARDED_BY(mutex_);

  std::unique_ptr<httplib::Server> server_;
  int port_ = 0;
  std::jthread thread_;
};

}  // namespace faultline::testing
