#include "coordinator/web/json_call.h"

#include <utility>

#include "common/field_ranges.h"
#include "coordinator/api/request_limits.h"
#include "coordinator/web/json.h"
#include "coordinator/web/replies.h"

namespace faultline::coordinator {

void JsonCall::Start(Gateway& gateway, const Credentials& credentials) {
  absl::StatusOr<Admission> admitted = gateway.Admit(method(), credentials);
  if (!admitted.ok()) return End(admitted.status());
  admission() = *std::move(admitted);
  exchange_->MarkAuthenticated();

  exchange_->ReadBody(
      LimitsOf(*method().request->GetDescriptor()).max_json_bytes,
      [this](std::size_t bytes) { return admission().received.Grow(bytes); },
      [self = shared_from_this(), &gateway](absl::StatusOr<std::string> body) {
        if (!body.ok()) return self->End(body.status());
        self->body_ = *std::move(body);
        gateway.Start(self);
      });
}

absl::StatusOr<std::string> JsonCall::TakeRequest() {
  const std::string body = std::move(body_);
  return JsonToBinary(*method().request->GetDescriptor(), body);
}

absl::StatusOr<std::string> JsonCall::Encode(const Message& response) const {
  ASSIGN_OR_RETURN(std::string json, WriteJson(response));
  return method().streams() ? fmt::format(R"({{"result":{}}})", json) + "\n"
                            : std::move(json) + "\n";
}

void JsonCall::Write(std::string response, Sent sent) {
  WriteLine(response, std::move(sent));
}

void JsonCall::Finish(const absl::Status& status, std::optional<std::string> response) {
  const auto keep_until_sent = [self = shared_from_this()](const absl::Status& /*written*/) {};
  if (response) {
    return exchange_->Reply(ReplyOfType(kJsonType, *std::move(response)), keep_until_sent);
  }
  // Once the request of a streaming method has been parsed, an error is sent as the stream's last
  // line. Any other error is sent as an ordinary HTTP error reply.
  if (!method().streams() || !is_parsed())
    return exchange_->Reply(ErrorReply(status), keep_until_sent);
  if (!status.ok()) WriteLine(ErrorJson(status) + "\n", nullptr);
  exchange_->EndStream(keep_until_sent);
}

void JsonCall::WriteLine(const std::string& line, Sent sent) {
  if (!std::exchange(streaming_, true)) {
    HttpReply head = ReplyOfType("application/x-ndjson", "");
    // This header tells nginx to forward each line without buffering.
    head.headers["X-Accel-Buffering"] = "no";
    exchange_->StartStream(head);
  }
  exchange_->WritePiece(line, std::move(sent));
}

}  // namespace faultline::coordinator
