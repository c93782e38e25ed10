// Every request here is aimed at the test's own server, on loopback.
#include "common/http_client/client.h"

#include <httplib.h>

#include <atomic>
#include <cstdlib>
#include <thread>

#include "absl/cleanup/cleanup.h"
#include "absl/synchronization/notification.h"
#include "common/process.h"
#include "tests/support/testing.h"

namespace faultline::testing {
namespace {

using enum absl::StatusCode;

class HttpClientTest : public ::testing::Test {
 protected:
  HttpClientTest() {
    server_.set_pre_routing_handler([this](const httplib::Request&, httplib::Response&) {
      ++requests_;
      return httplib::Server::HandlerResponse::Unhandled;
    });
    server_.Patch("/echo", [](const httplib::Request& request, httplib::Response& response) {
      response.status = 418;
      response.set_header("X-Seen", request.get_header_value("X-Given"));
      response.set_header("X-Seen", "more");
      response.body = request.body;
    });
    server_.Get("/long", [](const auto&, auto& response) { response.body.assign(100'000, 'x'); });
    server_.Get("/moved", [](const auto&, auto& response) { response.set_redirect("/long"); });
    server_.Get("/slow", [this](const auto&, auto&) {
      if (while_slow_) while_slow_();
      ended_.WaitForNotification();
    });
    port_ = server_.bind_to_any_port("127.0.0.1");
    thread_ = std::jthread([this] { server_.listen_after_bind(); });
    EXPECT_TRUE(Eventually([this] { return server_.is_running(); }));
  }

  ~HttpClientTest() override {
    ended_.Notify();
    server_.stop();
  }

  std::string Url(const std::string& path, const std::string& host = "127.0.0.1") const {
    return fmt::format("http://{}:{}{}", host, port_, path);
  }

  const AddressPolicy loopback_ = Must(AddressPolicy::PublicPlusRanges({"127.0.0.1"}));
  std::atomic<int> requests_ = 0;
  std::function<void()> while_slow_;
  absl::Notification ended_;
  httplib::Server server_;
  int port_ = 0;
  std::jthread thread_;
};

TEST_F(HttpClientTest, SendsAndReceivesHeadersAndBytes) {
  const std::string body("a\0b", 3);
  const HttpResponse response = Must(SendHttp(
      {.method = "PATCH", .url = Url("/echo"), .headers = {{"X-Given", "one"}}, .body = body},
      loopback_));
  EXPECT_EQ(response.status, 418);
  EXPECT_EQ(response.Header("x-seen"), "one, more");
  EXPECT_EQ(response.body, body);
}

TEST_F(HttpClientTest, FollowsNoRedirect) {
  EXPECT_EQ(Must(SendHttp({.url = Url("/moved")}, loopback_)).status, 302);
  EXPECT_EQ(requests_, 1);
}

TEST_F(HttpClientTest, CapsTheResponse) {
  HttpRequest request = {.url = Url("/long"), .max_response_bytes = 100'000};
  EXPECT_THAT(Must(SendHttp(request, loopback_)).body, SizeIs(100'000));
  request.max_response_bytes = 3;
  EXPECT_TRUE(IsError(SendHttp(request, loopback_).status(), kResourceExhausted, "too long"));
  request.truncate_long_response = true;
  EXPECT_EQ(Must(SendHttp(request, loopback_)).body, "xxx");
}

TEST_F(HttpClientTest, EndsAtItsTimeout) {
  const HttpRequest request = {.url = Url("/slow"), .timeout = absl::Milliseconds(50)};
  EXPECT_TRUE(IsError(SendHttp(request, loopback_).status(), kDeadlineExceeded, "50 ms"));
}

TEST_F(HttpClientTest, EndsWhenStopped) {
  std::stop_source stop;
  while_slow_ = [stop] { stop.request_stop(); };
  const HttpRequest request = {.url = Url("/slow"), .timeout = absl::Hours(1)};
  EXPECT_TRUE(IsError(SendHttp(request, loopback_, stop.get_token()).status(), kCancelled, "stop"));
}

TEST_F(HttpClientTest, RefusesLoopbackInAnyNotation) {
  for (const char* host : {"127.0.0.1", "localhost", "127.1", "2130706433", "0x7f.0.0.1",
                           "0177.0.0.1", "[::ffff:127.0.0.1]", "user:secret@127.0.0.1"}) {
    const absl::Status status = SendHttp({.url = Url("/long?secret", host)}, {}).status();
    EXPECT_TRUE(IsError(status, kPermissionDenied, "no public address")) << host;
    EXPECT_THAT(MessageOf(status), Not(HasSubstr("secret")));
  }
  EXPECT_EQ(requests_, 0);
}

TEST_F(HttpClientTest, UsesAProxyOnlyForTheOperatorsOwnUrls) {
  setenv("http_proxy", Url("").c_str(), 1);
  unsetenv("no_proxy");
  unsetenv("NO_PROXY");
  const absl::Cleanup unset = [] { unsetenv("http_proxy"); };

  // The policy allows the proxy's address, but not the destination's.
  httplib::Server behind;
  const HttpRequest request = {
      .url = fmt::format("http://127.0.0.2:{}/", behind.bind_to_any_port("127.0.0.2"))};
  EXPECT_TRUE(IsError(SendHttp(request, loopback_).status(), kPermissionDenied, "127.0.0.2"));
  EXPECT_EQ(requests_, 0);
  Must(SendHttp(request, AddressPolicy::Unrestricted()));
  EXPECT_EQ(requests_, 1);
}

TEST_F(HttpClientTest, RefusesMalformedRequests) {
  const HttpRequest split = {.url = Url("/long"), .headers = {{"X-Given", "a\r\nHost: b"}}};
  EXPECT_TRUE(IsBadInput(SendHttp(split, loopback_).status(), "X-Given"));
  EXPECT_TRUE(
      IsBadInput(SendHttp({.method = "GET /", .url = Url("")}, loopback_).status(), "meth"));
  EXPECT_EQ(requests_, 0);
}

TEST(HttpsTest, TrustsOnlyACertificateForTheHostFromAKnownAuthority) {
  const TempFolder folder = Scratch();
  const std::string certificate = folder.path() / "certificate.pem";
  const std::string key = folder.path() / "key.pem";
  Must(RunAndCapture({.argv = {"openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj",
                               "/CN=localhost", "-keyout", key, "-out", certificate}},
                     absl::Minutes(2)));
  httplib::SSLServer server(certificate.c_str(), key.c_str());
  const int port = server.bind_to_any_port("127.0.0.1");
  ASSERT_TRUE(server.is_valid());
  const std::jthread thread([&server] { server.listen_after_bind(); });
  EXPECT_TRUE(Eventually([&server] { return server.is_running(); }));
  const absl::Cleanup stop = [&server] { server.stop(); };

  const auto get = [port](const char* host, const std::string& ca_file) {
    return SendHttp({.url = fmt::format("https://{}:{}/", host, port), .ca_file = ca_file},
                    Must(AddressPolicy::PublicPlusRanges({"127.0.0.1"})));
  };
  EXPECT_EQ(Must(get("localhost", certificate)).status, 404);
  EXPECT_TRUE(IsError(get("localhost", "").status(), kUnavailable, "certificate"));
  EXPECT_TRUE(IsError(get("127.0.0.1", certificate).status(), kUnavailable, "does not match"));
}

TEST(HttpOriginTest, OmitsCredentialsPathAndQuery) {
  EXPECT_EQ(Must(OriginOf("HTTPS://me:secret@example.com:8443/a?b")).text,
            "https://example.com:8443");
  EXPECT_EQ(Must(OriginOf("http://[::1]/a")).host, "::1");
  EXPECT_EQ(Must(OriginOf("http://0x7f.1/")).host, "127.0.0.1");
  for (const char* url : {"", "example.com", "file:///a", "ftp://a/", "http://", "http://a/b c"}) {
    EXPECT_TRUE(IsBadInput(OriginOf(url).status(), "http://")) << url;
  }
}

}  // namespace
}  // namespace faultline::testing
