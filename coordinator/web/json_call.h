// Serving one call over HTTP and JSON.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "common/http/server.h"
#include "coordinator/api/server_call.h"
#include "coordinator/web/gateway.h"

namespace faultline::coordinator {

// One call of the JSON API. The responses of a streaming method are sent as lines of JSON.
class JsonCall final : public ServerCall, public std::enable_shared_from_this<JsonCall> {
 public:
  JsonCall(const Method& method, std::shared_ptr<HttpExchange> exchange)
      : ServerCall(method), exchange_(std::move(exchange)) {}

  // Asks the gateway to admit the call, that is, to check its credentials and its tenant's limits.
  // Then reads the body, and passes the call to the gateway to be handled.
  void Start(Gateway& gateway, const Credentials& credentials);

  std::stop_token hang_up() const override { return exchange_->hang_up(); }
  std::size_t request_bytes() const override { return body_.size(); }
  bool encodes_slowly() const override { return true; }

 private:
  absl::StatusOr<std::string> TakeRequest() override;
  absl::StatusOr<std::string> Encode(const Message& response) const override;
  void Write(std::string response, Sent sent) override;
  void Finish(const absl::Status& status, std::optional<std::string> response) override;

  void WriteLine(const std::string& line, Sent sent);

  const std::shared_ptr<HttpExchange> exchange_;
  std::string body_;
  bool streaming_ = false;
};

}  // namespace faultline::coordinator
