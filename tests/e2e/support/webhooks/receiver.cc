#include "tests/e2e/support/webhooks/receiver.h"

#include <httplib.h>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "common/crypto/hmac.h"
#include "common/messages.h"
#include "tests/support/testing.h"

namespace faultline::testing {

v1::WebhookBody Webhook::Parsed() const {
  v1::WebhookBody parsed;
  Must(FromJson(body, parsed));
  return parsed;
}

bool Webhook::IsSignedWith(const std::string& secret) const {
  std::string key;
  if (!secret.starts_with("whsec_") || !absl::Base64Unescape(secret.substr(6), &key)) return false;
  const std::string mac = HmacSha256(key, fmt::format("{}.{}.{}", headers.at("webhook-id"),
                                                      headers.at("webhook-timestamp"), body));
  return headers.at("webhook-signature") == "v1," + absl::Base64Escape(absl::HexStringToBytes(mac));
}

WebhookReceiver::WebhookReceiver() : server_(std::make_unique<httplib::Server>()) {
  server_->Post(".*", [this](const httplib::Request& request, httplib::Response& response) {
    Webhook webhook = {.path = request.path, .body = request.body};
    for (const auto& [name, value] : request.headers) {
      webhook.headers[absl::AsciiStrToLower(name)] = value;
    }
    const absl::MutexLock lock(&mutex_);
    received_.push_back(std::move(webhook));
    response.status = status_;
    for (const auto& [name, value] : headers_) response.set_header(name, value);
    response.body = "thanks for calling " + request.path;
  });
  port_ = server_->bind_to_any_port("127.0.0.1");
  thread_ = std::jthread([this] { server_->listen_after_bind(); });
  EXPECT_TRUE(Eventually([this] { return server_->is_running(); }));
}

WebhookReceiver::~WebhookReceiver() {
  server_->stop();
}

std::string WebhookReceiver::Url(const std::string& path, const std::string& host) const {
  return fmt::format("http://{}:{}{}", host, port_, path);
}

void WebhookReceiver::AnswerWith(int status, std::map<std::string, std::string> headers) {
  const absl::MutexLock lock(&mutex_);
  status_ = status;
  headers_ = std::move(headers);
}

std::vector<Webhook> WebhookReceiver::received() const {
  const absl::MutexLock lock(&mutex_);
  return received_;
}

Webhook WebhookReceiver::Await(const std::string& type) const {
  Webhook found;
  const auto has_come = [&] {
    for (const Webhook& webhook : received()) {
      if (webhook.Parsed().event().type() != type) continue;
      found = webhook;
      return true;
    }
    return false;
  };
  if (!Eventually(has_come)) Must(Fault("no {} event came", type));
  return found;
}

}  // namespace faultline::testing
