#include "coordinator/notifications/formats.h"

#include "absl/strings/escaping.h"
#include "absl/strings/str_replace.h"
#include "common/crypto/hmac.h"
#include "common/messages.h"
#include "common/text.h"
#include "faultline/slack/v1/message.pb.h"

namespace faultline::coordinator {
namespace {

// Slack refuses a block of more than 3,000 characters.
constexpr std::size_t kMaxSlackTextBytes = 2900;

// Keeps text from becoming a mention or a link. In Slack those need angle brackets, which are
// escaped. Other servers that accept Slack's format also act on a bare `@name`, URL or Markdown
// link, so a zero-width space is put into each.
std::string EscapeForSlack(const std::string& text) {
  return absl::StrReplaceAll(Printable(text), {{"&", "&amp;"},
                                               {"<", "&lt;"},
                                               {">", "&gt;"},
                                               {"@", "@\u200b"},
                                               {"://", ":\u200b//"},
                                               {"](", "]\u200b("}});
}

slack::v1::Message SlackMessage(const v1::Activity& event) {
  const std::string place = event.repository().empty() ? "" : " in " + event.repository();
  const std::string text = fmt::format("Faultline: {}{}\n{}", event.type(), place, event.text());

  slack::v1::Message message;
  message.set_text(Truncate(EscapeForSlack(text), kMaxSlackTextBytes));
  message.set_mrkdwn(false);
  message.set_unfurl_links(false);
  message.set_unfurl_media(false);
  slack::v1::Block& block = *message.add_blocks();
  block.set_type("section");
  block.mutable_text()->set_type("plain_text");
  block.mutable_text()->set_text(message.text());
  block.mutable_text()->set_emoji(false);
  return message;
}

}  // namespace

absl::StatusOr<HttpRequest> MakeNotificationRequest(const store::v1::ReceiverRecord& receiver,
                                                    const std::string& tenant,
                                                    const v1::Notification& notification,
                                                    absl::Time now) {
  HttpRequest request = {
      .method = "POST", .url = receiver.url(), .headers = {{"Content-Type", "application/json"}}};
  if (receiver.receiver().format() == v1::Receiver::FORMAT_SLACK) {
    ASSIGN_OR_RETURN(request.body, ToJson(SlackMessage(notification.event())));
    return request;
  }

  v1::WebhookBody body;
  body.set_id(notification.delivery_id());
  body.set_tenant(tenant);
  *body.mutable_event() = notification.event();
  ASSIGN_OR_RETURN(request.body, ToJson(body));

  const std::string timestamp = std::to_string(absl::ToUnixSeconds(now));
  request.headers["webhook-id"] = body.id();
  request.headers["webhook-timestamp"] = timestamp;
  request.headers["webhook-signature"] =
      WebhookSignature(receiver.signing_key(), body.id(), timestamp, request.body);
  return request;
}

std::string WebhookSecret(const std::string& signing_key) {
  return "whsec_" + absl::Base64Escape(signing_key);
}

std::string WebhookSignature(std::string_view signing_key, std::string_view id,
                             std::string_view timestamp, std::string_view body) {
  const std::string mac = HmacSha256(signing_key, fmt::format("{}.{}.{}", id, timestamp, body));
  return "v1," + absl::Base64Escape(absl::HexStringToBytes(mac));
}

}  // namespace faultline::coordinator
