// The coordinator's HTTP port, as a forge finds it.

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

  // The answer's status and text.
  std::string Post(const std::string& delivery, const std::string& body, const std::string& secret,
                   const std::string& tenant = "default") const {
    const httplib::Headers headers = {
        {"X-GitHub-Event", "push"},
        {"X-GitHub-Delivery", delivery},
        {"X-Hub-Signature-256", "sha256=" + HmacSha256(secret, body)}};
    const auto answer = Client().Post("/github/" + tenant, headers, body, "application/json");
    return answer ? fmt::format("{} {}", answer->status, answer->body) : "no answer";
  }

  GitRepo repo_;
  const std::string root_ = repo_.Commit({});
  MockForge forge_{repo_};
  Fleet fleet_{repo_, MockForge::kCoordinatorFlags};
  const std::string secret_ = forge_.Secret("webhook-secret");
};

TEST_F(GitHubWebhook, CountsOnlyIfSignedAndOnlyOnce) {
  const std::string refusal = Post("1", kPush, "wrong");
  EXPECT_THAT(refusal, StartsWith("401"));
  EXPECT_EQ(Post("1", kPush, secret_, "nobody"), refusal);
  EXPECT_EQ(Post("1", kPush, "", "nobody"), refusal);
  EXPECT_THAT(Post("1", "payload=%7B%7D", secret_), HasSubstr("400 the body is no event in JSON"));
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
  EXPECT_EQ(Post("2", kPush, ""), refusal);
}

TEST_F(GitHubWebhook, ALongBodyIsNotReadToItsEnd) {
  std::signal(SIGPIPE, SIG_IGN);
  const auto answer =
      Client().Post("/github/default", std::string(6'000'000, ' '), "application/json");
  ASSERT_TRUE(answer);
  EXPECT_EQ(answer->status, 413);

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

TEST_F(GitHubWebhook, ShowNamesWhatIsWrong) {
  forge_.Control({"trouble", "repos/get", "forbidden", "forbidden", "forbidden"});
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
