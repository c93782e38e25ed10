#include <csignal>

#include "common/messages.h"
#include "tests/e2e/support/fleet.h"
#include "tests/e2e/support/shop.h"
#include "tests/e2e/support/webhooks/receiver.h"

namespace faultline::testing {
namespace {

const Arguments kAdd = {"notifications", "add", "--json", "--event", "incident.*"};
const Arguments kIncident = {"incident", "create", "--title", "Charged at 100"};

v1::Receiver Added(const Output& output) {
  v1::Receiver receiver;
  Must(WithContext(FromJson(output.out, receiver), output.err));
  return receiver;
}

TEST(Notifications, AnEmbeddedCommandSendsItsEventsAndALaterOneRetries) {
  const GitRepo repo;
  shop::CommitFix(repo);
  WebhookReceiver server;
  const fs::path url_file = repo.scratch() / "url";
  Must(WriteFile(url_file, "\xEF\xBB\xBF" + server.Url("/s3cret") + "\r\n"));
  const v1::Receiver receiver = Added(Faultline(repo, kAdd + Arguments{"--url-file", url_file}));

  server.AnswerWith(503);
  ASSERT_EQ(Faultline(repo, kIncident).exit_code, 0);
  const Output failed = Faultline(repo, {"notifications", "test", receiver.id()});
  EXPECT_EQ(failed.exit_code, 1);
  EXPECT_THAT(failed.out, HasSubstr("answered 503"));

  server.AnswerWith(200);
  EXPECT_TRUE(Eventually([&] {
    return Faultline(repo, {"notifications", "log"}).out.find("delivered") != std::string::npos;
  }));
  const Webhook webhook = server.Await("incident.created");
  EXPECT_TRUE(webhook.IsSignedWith(receiver.secret()));
  EXPECT_EQ(webhook.path, "/s3cret");
  EXPECT_THAT(Faultline(repo, {"notifications", "list"}).out,
              AllOf(HasSubstr(receiver.id()), Not(HasSubstr("s3cret"))));
}

TEST(Notifications, AFleetReachesLoopbackOnlyIfTheOperatorAllowsIt) {
  const GitRepo repo;
  const WebhookReceiver server;
  const Fleet fleet(repo);
  EXPECT_TRUE(Refused(fleet.Run(kAdd + Arguments{server.Url()}), "--allow-private"));

  const v1::Receiver named = Added(fleet.Run(kAdd + Arguments{server.Url("/", "localhost")}));
  EXPECT_THAT(fleet.Run({"notifications", "test", named.id()}).out, HasSubstr("no public address"));
  EXPECT_THAT(server.received(), IsEmpty());
}

TEST(Notifications, AnEventOutlivesAKilledCoordinator) {
  const GitRepo repo;
  shop::CommitFix(repo);
  WebhookReceiver server;
  Fleet fleet(repo, {"--allow-private", "127.0.0.1"});
  Added(fleet.Run(kAdd + Arguments{server.Url()}));

  server.AnswerWith(503);
  fleet.Save(kIncident + Arguments{"--repo", repo.path()});
  const std::string id = server.Await("incident.created").Parsed().id();
  fleet.coordinator().Signal(SIGKILL);
  fleet.coordinator().Wait();

  server.AnswerWith(200);
  fleet.StartCoordinator();
  EXPECT_TRUE(Eventually([&] {
    return fleet.Run({"notifications", "log"}).out.find("delivered") != std::string::npos;
  }));
  EXPECT_EQ(server.received().back().Parsed().id(), id);
}

}  // namespace
}  // namespace faultline::testing
