// Webhooks sent to the coordinator's HTTP port.

#include <httplib.h>

#include <csignal>

#include "common/crypto/hmac.h"
#include "tests/e2e/support/mock_forge.h"

namespace faultline::testing {
namespace {

const std::string kPush = R"({"repository": {"full_name": "Acme/Shop"}})";

class GitHubWebhook : public ::testing::Test {
 protected:
  GitHubWebhook() {
    fleet_.Save({"memory", "configure", "--repo", forge_.repository(), "--guard=blocking"});
    fleet_.Save(Arguments{"github", "connect"} + forge_.AsApp());
  }

  httplib::Client Client() const {
    httplib::Client client("127.0.0.1", std::stoi(fleet_.http_port()));
    client.set_read_timeout(std::chrono::minutes(2));
    return client;
  }

  // Posts a push event, and returns the response's status and body.
  std::string Post(const std::string& delivery, const std::string& body, const std::string& secret,
                   const std::string& tenant = "default") const {
    const httplib::Headers headers = {
        {"X-GitHub-Event", "push"},
        {"X-GitHub-Delivery", delivery},
        {"X-Hub-Signature-256", "sha256=" + HmacSha256(secret, body)}};
    const auto response = Client().Post("/github/" + tenant, headers, body, "application/json");
    return response ? fmt::format("{} {}", response->status, response->body) : "no answer";
  }

  GitRepo repo_;
  const std::string root_ = repo_.Commit({});
  MockForge forge_{repo_};
  Fleet fleet_{repo_, MockForge::kCoordinatorFlags};
  const std::string secret_ = forge_.Secret("webhook-secret");
};

TEST_F(GitHubWebhook, IsAcceptedOnlyIfSignedAndOnlyOnce) {
  const std::string unauthenticated = Post("1", kPush, "wrong");
  EXPECT_THAT(unauthenticated, StartsWith("401"));
  EXPECT_EQ(Post("1", kPush, secret_, "nobody"), unauthenticated);
  EXPECT_EQ(Post("1", kPush, "", "nobody"), unauthenticated);
  EXPECT_THAT(Post("1", "payload=%7B%7D", secret_), HasSubstr("400 the body is not a JSON event"));
  EXPECT_THAT(Post("", kPush, secret_), StartsWith("400"));
  EXPECT_THAT(Post("1", R"({"repository": {"full_name": "acme/unknown"}})", secret_),
              StartsWith("200 ignored"));

  EXPECT_EQ(Post("1", kPush, secret_), "200 accepted\n");
  fleet_.coordinator().Signal(SIGKILL);
  fleet_.coordinator().Wait();
  fleet_.StartCoordinator();
  EXPECT_EQ(Post("1", kPush, secret_), "200 accepted before\n");

  fleet_.Save({"github", "connect", "--api-url", forge_.api_url(), "--access-token",
               forge_.FileOf("token")});
  EXPECT_EQ(Post("2", kPush, ""), unauthenticated);
}

TEST_F(GitHubWebhook, ALongBodyIsNotReadToItsEnd) {
  std::signal(SIGPIPE, SIG_IGN);
  const auto response =
      Client().Post("/github/default", std::string(6'000'000, ' '), "application/json");
  ASSERT_TRUE(response);
  EXPECT_EQ(response->status, 413);

  for (const char* path : {"/github/default", "/healthz"}) {
    const std::string mebibyte(1 << 20, ' ');
    int sent = 0;
    const auto in_chunks = [&](std::size_t /*offset*/, httplib::DataSink& sink) {
      return ++sent < 100 && sink.write(mebibyte.data(), mebibyte.size());
    };
    Client().Post(path, in_chunks, "application/json");
    EXPECT_LT(sent, 100) << path;
  }
  EXPECT_EQ(Post("1", kPush, secret_), "200 accepted\n");
}

TEST_F(GitHubWebhook, ShowReportsTheLastSyncsError) {
  forge_.Control({"inject", "repos/get", "forbidden", "forbidden", "forbidden"});
  Post("1", kPush, secret_);
  EXPECT_TRUE(Eventually([&] {
    return fleet_.Run({"github", "show"}).out.find("403: Resource not") != std::string::npos;
  }));
  EXPECT_TRUE(Refused(fleet_.Run({"github", "connect", "--api-url", forge_.api_url(),
                                  "--access-token", "missing-file"}),
                      "missing-file"));
  fleet_.Save({"github", "disconnect"});
  EXPECT_THAT(fleet_.Run({"github", "show"}).err, HasSubstr("faultline github connect"));
}

}  // namespace
}  // namespace faultline::testing
