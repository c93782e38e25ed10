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

  // The body. If it is no WebhookBody, the test ends.
  v1::WebhookBody Parsed() const;

  // Checks it as docs/notifications.md tells a receiver to.
  bool IsSignedWith(const std::string& secret) const;
};

// A server on loopback that keeps what is posted to it. A fleet's coordinator reaches it only with
// `--allow-private 127.0.0.1`. Thread-safe.
class WebhookReceiver {
 public:
  WebhookReceiver();
  ~WebhookReceiver();

  std::string Url(const std::string& path = "/hook", const std::string& host = "127.0.0.1") const;

  // From now on. At first it answers 200.
  void AnswerWith(int status, std::map<std::string, std::string> headers = {});

  std::vector<Webhook> received() const;

  // Waits for the first one with an event of this type. If none comes, the test ends.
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
