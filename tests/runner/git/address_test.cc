#include "runner/git/address.h"

#include "tests/support/testing.h"

namespace faultline::testing {
namespace {

using git::Address;

bool IsWithin(const std::string& inner, const std::string& outer) {
  return Must(Address::Parse(inner)).IsWithin(Must(Address::Parse(outer)));
}

TEST(Address, APrefixEndsAtABoundary) {
  EXPECT_TRUE(IsWithin("https://Git.example:443/acme/shop.git", "https://git.example/acme/"));
  EXPECT_TRUE(IsWithin("https://git.example/acme/shop.git", "https://git.example/acme/shop"));
  EXPECT_TRUE(IsWithin("git@git.example:acme/shop.git", "ssh://git.example/acme"));
  EXPECT_FALSE(IsWithin("https://git.example/acme-rival/shop", "https://git.example/acme"));
  EXPECT_FALSE(IsWithin("https://git.example.test/acme", "https://git.example"));
  EXPECT_FALSE(IsWithin("https://git.example:8443/acme", "https://git.example"));
  EXPECT_FALSE(IsWithin("git@git.example:acme", "https://git.example"));
}

TEST(Address, UnsupportedAndUnsafeAddressesAreRefused) {
  for (const char* text :
       {"", "relative/path", "http://git.example/a", "git://git.example/a", "ext::sh",
        "https://git.example/acme/../rival", "https://git.example/acme/%2e%2e/rival",
        "git@git.example:acme/'a'", "git@git.example:-a"}) {
    EXPECT_TRUE(IsBadInput(Address::Parse(text).status(), text));
  }
}

TEST(Address, AServerThatTwoParsersCouldReadDifferentlyIsRefused) {
  for (const char* text :
       {"HTTPS://git.example/a", "https://git.example%2eevil.test/a", "https://git.example\\a",
        "https://git.example?a", "https://git.example#a", "me@git.example@evil.test:a",
        "git+ssh://git.example/a", "https:///a", "file://host/a"}) {
    EXPECT_TRUE(IsBadInput(Address::Parse(text).status(), text));
  }
}

TEST(Address, ParsesEachSupportedForm) {
  const auto host_and_path = [](const std::string& text) {
    const Address address = Must(Address::Parse(text));
    return address.host + " " + address.path;
  };
  EXPECT_EQ(host_and_path("https://[::1]:8443/a b.git"), "[::1]:8443 /a b.git");
  EXPECT_EQ(host_and_path("https://git.example"), "git.example ");
  EXPECT_EQ(host_and_path("ssh://git@Git.example:22/a"), "git.example /a");
  EXPECT_EQ(host_and_path("git@my_alias:/srv/a"), "my_alias /srv/a");
  EXPECT_EQ(host_and_path("git@git.example:"), "git.example ");
  EXPECT_EQ(host_and_path("file:///srv/{tenant}#1"), " /srv/{tenant}#1");
}

TEST(Address, CredentialsAreRefusedAndNotRepeated) {
  const absl::Status status = Address::Parse("https://me:s3@cret@git.example/a").status();
  EXPECT_TRUE(IsBadInput(status, "https://git.example/a holds credentials"));
  EXPECT_EQ(git::WithoutCredentials("ssh://me:secret@git.example/a"), "ssh://me@git.example/a");
  EXPECT_EQ(git::WithoutCredentials("git@git.example:a"), "git@git.example:a");
}

TEST(Address, ResolvesARelativeSubmoduleAddress) {
  EXPECT_EQ(git::ResolveAddress("https://h/acme/shop.git", "../lib"), "https://h/acme/lib");
  EXPECT_EQ(git::ResolveAddress("git@h:acme/shop", "../../other/lib"), "git@h:other/lib");
  EXPECT_EQ(git::ResolveAddress("/srv/shop/", "./lib"), "/srv/shop/lib");
  EXPECT_EQ(git::ResolveAddress("/srv/shop", "https://h/lib"), "https://h/lib");
}

}  // namespace
}  // namespace faultline::testing
