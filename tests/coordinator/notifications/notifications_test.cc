// Tests notifications from the event to a real HTTP server on loopback. The fixture takes the place
// of OutboxDispatcher.

#include "absl/strings/escaping.h"
#include "common/messages.h"
#include "coordinator/accounts/audit.h"
#include "coordinator/notifications/filter.h"
#include "coordinator/notifications/formats.h"
#include "coordinator/notifications/keys.h"
#include "coordinator/notifications/log.h"
#include "coordinator/notifications/receivers.h"
#include "coordinator/notifications/sender.h"
#include "coordinator/outbox/keys.h"
#include "faultline/slack/v1/message.pb.h"
#include "tests/coordinator/support/rig.h"
#include "tests/e2e/support/webhooks/receiver.h"

namespace faultline::coordinator {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsBadInput;
using testing::IsEmpty;
using testing::Must;
using testing::Not;
using testing::Parse;
using testing::SizeIs;
using v1::Notification;

class NotificationTest : public ::testing::Test {
 protected:
  v1::Receiver Add(const std::string& extra_fields = "", const std::string& host = "127.0.0.1") {
    return Must(rig_.Call(CreateReceiver, rig_.As(kDefaultTenant),
                          fmt::format("url: '{}' {}", server_.Url("/s3cret", host), extra_fields)));
  }

  void Publish(const std::string& type, const std::string& text = "It is weak.", int times = 1) {
    v1::Activity event;
    event.set_type(type);
    event.set_text(text);
    rig_.Step(std::vector<Event>(
        times, [&](Batch& batch) { return NotifyReceivers(kDefaultTenant, event, batch); }));
  }

  std::optional<NextDelivery> Peek(const std::string& key) {
    return Must(PeekLane(rig_.store(), keys::Lane(kDefaultTenant, kNotificationChannel, key),
                         rig_.now().wall));
  }

  // Makes one attempt to send the lane's first entry, whether or not it is due.
  DeliveryResult Deliver(const std::string& key) {
    const Delivery delivery = Peek(key).value().delivery;
    DeliveryResult result = NotificationSender(address_policy_)(delivery, rig_.store(), {});
    rig_.Step({std::bind_front(RecordDeliveryResult, delivery, result, 0)});
    return result;
  }

  std::vector<Notification> Log() {
    return Must(
        GetRecords<Notification>(rig_.store(), {.prefix = keys::Notifications(kDefaultTenant)}));
  }

  testing::Rig rig_;
  testing::WebhookReceiver server_;
  AddressPolicy address_policy_ = Must(AddressPolicy::PublicPlusRanges({"127.0.0.1"}));
};

TEST_F(NotificationTest, AWebhookIsSignedAndKeepsItsIdAcrossRetries) {
  const v1::Receiver receiver = Add();
  Publish("test.weakened");
  server_.AnswerWith(503);
  Deliver(receiver.id());
  EXPECT_EQ(Log().at(0).state(), Notification::STATE_PENDING);
  EXPECT_EQ(Log().at(0).problem(), "the receiver answered 503");

  rig_.Restart();
  server_.AnswerWith(200);
  Deliver(receiver.id());
  EXPECT_EQ(Log().at(0).state(), Notification::STATE_DELIVERED);
  EXPECT_EQ(Log().at(0).attempts(), 2);
  EXPECT_FALSE(Peek(receiver.id()));

  ASSERT_THAT(server_.received(), SizeIs(2));
  for (const testing::Webhook& webhook : server_.received()) {
    EXPECT_TRUE(webhook.IsSignedWith(receiver.secret()));
    EXPECT_FALSE(webhook.IsSignedWith(Add().secret()));
    EXPECT_EQ(webhook.headers.at("webhook-id"), Log().at(0).delivery_id());
    EXPECT_EQ(webhook.Parsed().event().text(), "It is weak.");
  }
}

TEST_F(NotificationTest, AReceiverIsSentOnlyItsEvents) {
  const std::map<std::string, std::string> names = {{Add().id(), "default"},
                                                    {Add("events: 'check.*'").id(), "checks"},
                                                    {Add("events: '*'").id(), "all"}};
  for (const char* type : {"test.flaky", "test.admitted", "check.ended"}) Publish(type);
  std::vector<std::string> received;
  for (const Notification& sent : Log()) {
    received.push_back(names.at(sent.receiver_id()) + " " + sent.event().type());
  }
  EXPECT_THAT(received, testing::UnorderedElementsAre("default test.flaky", "checks check.ended",
                                                      "all test.flaky", "all test.admitted",
                                                      "all check.ended"));
}

TEST_F(NotificationTest, UsersTextCannotPingOrLinkInSlack) {
  const v1::Receiver receiver = Add("format: FORMAT_SLACK");
  EXPECT_THAT(receiver.secret(), IsEmpty());
  Publish("test.weakened", "<!channel> @here <@U1> <https://a.test|b> [c](d) &lt;");
  Deliver(receiver.id());

  const std::string body = server_.received().at(0).body;
  slack::v1::Message message;
  Must(FromJson(body, message));
  EXPECT_EQ(message.text(),
            "Faultline: test.weakened\n&lt;!channel&gt; @\u200bhere &lt;@\u200bU1&gt; "
            "&lt;https:\u200b//a.test|b&gt; [c]\u200b(d) &amp;lt;");
  EXPECT_EQ(message.blocks(0).text().type(), "plain_text");
  EXPECT_THAT(body, AllOf(HasSubstr(R"("mrkdwn": false)"), HasSubstr(R"("unfurl_links": false)")));
}

TEST_F(NotificationTest, AReceiversUrlAndSecretAreOnlyInItsOwnRecord) {
  const v1::Receiver receiver = Add();
  Publish("test.weakened");
  server_.AnswerWith(404);
  EXPECT_THAT(Deliver(receiver.id()).problem, Not(HasSubstr("s3cret")));
  for (const auto& [key, value] : rig_.store().records()) {
    EXPECT_EQ(Contains(value, "s3cret"), key == keys::Receiver(kDefaultTenant, receiver.id()))
        << key;
  }
  const Caller admin = rig_.As(kDefaultTenant);
  EXPECT_THAT(Must(ListReceivers(admin, {}, rig_.store())).DebugString(),
              AllOf(HasSubstr(server_.Url("")), Not(HasSubstr("s3cret")), Not(HasSubstr("whsec"))));
  EXPECT_THAT(Must(ListAuditEvents(admin, {}, rig_.store())).events(0).action(),
              HasSubstr("added the receiver " + receiver.id()));
}

TEST_F(NotificationTest, TheResponseDecidesWhetherAndWhenToRetry) {
  const v1::Receiver receiver = Add();
  Publish("test.weakened", "", 2);
  server_.AnswerWith(302, {{"Location", "/elsewhere"}});
  EXPECT_THAT(Deliver(receiver.id()).problem, HasSubstr("redirects are not followed"));

  const absl::Time before = Now().wall;
  server_.AnswerWith(429, {{"Retry-After", "600"}});
  EXPECT_GE(Deliver(receiver.id()).not_before, before + absl::Minutes(10));
  server_.AnswerWith(503, {{"Retry-After", "Thu, 01 Jan 1970 00:01:00 GMT"}});
  EXPECT_EQ(Deliver(receiver.id()).not_before, absl::FromUnixSeconds(60));

  server_.AnswerWith(410);
  Deliver(receiver.id());
  EXPECT_EQ(Log().at(0).state(), Notification::STATE_FAILED);

  server_.AnswerWith(500);
  rig_.Pass(kMaxOutboxEntryAge);
  Deliver(receiver.id());
  EXPECT_EQ(Log().at(1).state(), Notification::STATE_FAILED);
  EXPECT_FALSE(Peek(receiver.id()));
}

TEST_F(NotificationTest, AStopDoesNotUseUpTheLastAttempt) {
  const v1::Receiver receiver = Add();
  Publish("test.weakened");
  rig_.Pass(kMaxOutboxEntryAge);
  std::stop_source stop;
  stop.request_stop();
  const Delivery last = Peek(receiver.id()).value().delivery;
  EXPECT_EQ(NotificationSender(address_policy_)(last, rig_.store(), stop.get_token()).outcome,
            DeliveryResult::Outcome::kRetry);
}

TEST_F(NotificationTest, AHostNameThatResolvesToLoopbackIsRefusedOnConnecting) {
  address_policy_ = {};
  const v1::Receiver receiver = Add("", "localhost");
  Publish("test.weakened");
  EXPECT_THAT(Deliver(receiver.id()).problem, HasSubstr("no public address"));
  EXPECT_THAT(server_.received(), IsEmpty());
}

TEST_F(NotificationTest, ATestIsTriedOnceAndItsSuccessTriggersPendingRetries) {
  const v1::Receiver receiver = Add();
  const auto test = [&] {
    Must(rig_.Call(TestReceiver, rig_.As(kDefaultTenant), "id: '" + receiver.id() + "'"));
    Deliver(receiver.id() + "/test");
    return Log().back().state();
  };
  Publish("test.weakened");
  server_.AnswerWith(500);
  Deliver(receiver.id());
  EXPECT_EQ(test(), Notification::STATE_FAILED);
  EXPECT_GT(Peek(receiver.id()).value().wait, absl::ZeroDuration());

  server_.AnswerWith(200);
  EXPECT_EQ(test(), Notification::STATE_DELIVERED);
  EXPECT_LE(Peek(receiver.id()).value().wait, absl::ZeroDuration());
}

TEST_F(NotificationTest, RemovingAReceiverDropsItsPendingNotifications) {
  const v1::Receiver receiver = Add();
  Publish("test.weakened");
  Must(rig_.Call(DeleteReceiver, rig_.As(kDefaultTenant), "id: '" + receiver.id() + "'"));
  Publish("test.weakened");
  EXPECT_FALSE(Peek(receiver.id()));
  ASSERT_THAT(Log(), SizeIs(1));
  EXPECT_EQ(Log().at(0).state(), Notification::STATE_DROPPED);
}

TEST_F(NotificationTest, TheQueueAndTheLogAreBounded) {
  const v1::Receiver receiver = Add();
  Publish("test.weakened", "", kNotificationsKept + 1);
  EXPECT_EQ(Log().back().state(), Notification::STATE_DROPPED);

  // The first notification has been trimmed from the log, and is still sent.
  Deliver(receiver.id());
  EXPECT_THAT(server_.received(), SizeIs(1));
  EXPECT_THAT(Log(), SizeIs(kNotificationsKept));
}

TEST_F(NotificationTest, ARepeatedRequestAddsNothingAndThereIsALimit) {
  const v1::Receiver first = Add("request_id: 'r'");
  for (int i = 1; i < 20; ++i) Add();
  EXPECT_EQ(Add("request_id: 'r'").secret(), first.secret());
  EXPECT_TRUE(IsBadInput(
      rig_.Call(CreateReceiver, rig_.As(kDefaultTenant), "url: 'http://a.test'").status(), "20"));
}

// This test opens no socket.
TEST(NewReceiverTest, AnInvalidRequestIsRefusedWithItsCause) {
  const auto check = [](const std::string& request) {
    return CheckNewReceiver(Parse<v1::CreateReceiverRequest>(request), {});
  };
  Must(check("url: 'https://a.test/x' events: ['test.*', 'guard.recurred', '*']"));
  EXPECT_TRUE(IsBadInput(check("url: 'a.test/x'"), "https://"));
  EXPECT_TRUE(IsBadInput(check("url: 'http://0x7f.1/'"), "--allow-private"));
  EXPECT_TRUE(IsBadInput(check("url: 'http://[::1]/'"), "--allow-private"));
  EXPECT_TRUE(IsBadInput(check("url: 'http://a.test' events: 'test.weakend'"), "test.weakened"));
  EXPECT_TRUE(IsBadInput(check("url: 'http://a.test/" + std::string(2000, 'x') + "'"), "2000"));
  for (const char* type : kDefaultEvents) Must(CheckPattern(type));
}

TEST(NewReceiverTest, MayAskForEveryEventInTheManual) {
  const std::string manual = Must(ReadFile(testing::SourceFolder() / "docs/memory.md"));
  int types = 0;
  for (const std::string_view line :
       Lines(std::string_view(manual).substr(manual.find("## The feed")))) {
    if (!line.starts_with("| `")) continue;
    for (const std::string_view piece : Split(Split(line, '|').at(1), '`')) {
      if (!Contains(piece, ".")) continue;
      EXPECT_EQ(CheckPattern(piece), absl::OkStatus());
      ++types;
    }
  }
  EXPECT_GE(types, 20);
}

TEST(WebhookSignatureTest, AgreesWithStandardWebhooks) {
  const std::string key =
      absl::HexStringToBytes("31f290f6bf06298aab4f08d43c3f082cf648a362da2da4b0");
  EXPECT_EQ(WebhookSecret(key), "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw");
  EXPECT_EQ(WebhookSignature(key, "msg_p5jXN8AQM9LWM0D4loKWxJek", "1614265330",
                             R"({"test": 2432232314})"),
            "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=");
}

}  // namespace
}  // namespace faultline::coordinator
