#include "common/url/url.h"

#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "common/text.h"

namespace faultline {
namespace {

using std::string_view_literals::operator""sv;

// Returns "scheme host port path", or "invalid".
std::string PartsOf(const absl::StatusOr<Url>& url) {
  if (absl::IsInvalidArgument(url.status())) return "invalid";
  return fmt::format("{} {} {} {}", url->scheme, url->host, url->port, url->path);
}

TEST(Url, SplitsAUrlAndKeepsItsPathAsWritten) {
  const absl::StatusOr<Url> url = ParseUrl("HTTPS://ann:pw@Example.COM:8443/a/../B%2f?q=1#top");
  ASSERT_EQ(PartsOf(url), "https example.com 8443 /a/../B%2f");
  EXPECT_EQ(url->query, "q=1");
  EXPECT_EQ(url->fragment, "top");
  EXPECT_EQ(PartsOf(ParseUrl("grpcs://127.1:7")), "grpcs 127.0.0.1 7 /");
}

TEST(Url, RejectsMalformedUrlsWithoutQuotingThem) {
  for (const std::string_view text :
       {""sv, "example.com/secret"sv, "https://"sv, "https://a:secret/"sv,
        "https://a:65536/secret"sv, "https://a/secret b"sv, "https://a/\0secret"sv}) {
    const absl::Status status = ParseUrl(text).status();
    EXPECT_TRUE(absl::IsInvalidArgument(status)) << text;
    EXPECT_FALSE(Contains(MessageOf(status), "secret")) << status;
  }
}

TEST(Url, FormatsHostsAndOmitsDefaultPorts) {
  EXPECT_EQ(ParseUrl("https://a:443/")->HostAndPort(), "a");
  EXPECT_EQ(ParseUrl("ssh://a:22/")->HostAndPort(), "a");
  EXPECT_EQ(ParseUrl("ssh://a:443/")->HostAndPort(), "a:443");
  EXPECT_EQ(ParseUrl("http://[::1]:81/")->HostAndPort(), "[::1]:81");
  EXPECT_EQ(ParseUrl("http://[::1]:81/")->BareHost(), "::1");
}

TEST(GitAddress, ParsesEachOfGitsForms) {
  EXPECT_EQ(PartsOf(ParseGitAddress("/srv/a b:c")), "file   /srv/a b:c");
  EXPECT_EQ(PartsOf(ParseGitAddress("file:///srv/a%20#b")), "file   /srv/a%20#b");
  EXPECT_EQ(PartsOf(ParseGitAddress("https://Host/A b?c#d")), "https host  /A b?c#d");
  EXPECT_EQ(PartsOf(ParseGitAddress("https://host")), "https host  ");
  EXPECT_EQ(PartsOf(ParseGitAddress("git+ssh://git@host:2222/a.git")), "git+ssh host 2222 /a.git");
  EXPECT_EQ(PartsOf(ParseGitAddress("git@Host:123/a.git")), "ssh host  123/a.git");
  EXPECT_EQ(PartsOf(ParseGitAddress("my_host:/a@b:c")), "ssh my_host  /a@b:c");
  EXPECT_EQ(PartsOf(ParseGitAddress("git@[::1]:a")), "ssh [::1]  a");
}

TEST(GitAddress, RejectsRelativePathsAndAmbiguousHosts) {
  for (const std::string_view text :
       {""sv, "shop"sv, "./a:b"sv, ":a"sv, "[::1"sv, "/a\0b"sv, "file://host/a"sv, "https:///a"sv,
        "https://%61/b"sv, "https://a#@b/c"sv, "https://a\\@b/c"sv, "https://a:b/c"sv,
        "http:/a/://b"sv}) {
    EXPECT_EQ(PartsOf(ParseGitAddress(text)), "invalid") << text;
  }
}

TEST(UserInfo, IsFoundEvenInAMalformedUrl) {
  EXPECT_EQ(UserInfoOf("https://ann:pw@host/a"), "ann:pw");
  EXPECT_EQ(UserInfoOf("index = https://ann:p@s#s@host/a@b"), "ann:p@s#s");
  EXPECT_EQ(UserInfoOf("https://host/a@b"), std::nullopt);
  EXPECT_EQ(UserInfoOf("git@host:a"), std::nullopt);
}

}  // namespace
}  // namespace faultline
