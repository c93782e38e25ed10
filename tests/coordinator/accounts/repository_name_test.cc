#include "coordinator/core/repository_name.h"

#include <map>
#include <vector>

#include "tests/support/testing.h"

namespace faultline::testing {
namespace {

TEST(RepositoryName, IsSharedByAllAddressesOfOneRepositoryAndNoOther) {
  const std::map<std::string, std::vector<std::string>> addresses = {
      {"host/shop/app",
       {"https://HOST/Shop/App.git/", "https://host:443/shop/app", "ssh://git@host:22/shop/app",
        "git@host:shop/app.git", "host:shop/app", "host:/shop/app", "https://host//shop/x/../app"}},
      {"host:8443/shop/app", {"https://host:8443/shop/app.git", "ssh://git@host:8443/shop/app"}},
      {"host:9443/shop/app", {"https://host:9443/shop/app.git"}},
      {"host/8443/shop/app", {"git@host:8443/shop/app"}},
      {"host/team@x/app", {"host:team@x/app", "https://host/team@x/app"}},
      {"[fd00::1]/app", {"https://[fd00::1]/app", "git@[fd00::1]:app"}},
      {"[fd00::2]:2222/app", {"ssh://git@[fd00::2]:2222/app"}},
      {"/srv/MyShop", {"file:///srv/MyShop", "/srv/MyShop/", "/srv/MyShop/.git", "/srv//MyShop/."}},
      {"/srv/myshop", {"/srv/myshop/.git/"}},
      {"/srv/myshop.git", {"file:///srv/myshop.git/"}}};
  for (const auto& [name, spellings] : addresses) {
    EXPECT_EQ(coordinator::CanonicalRepository(name), name);
    for (const std::string& url : spellings) {
      EXPECT_EQ(coordinator::CanonicalRepository(url), name) << url;
    }
  }
}

TEST(RepositoryName, APinCoversEveryPortAndCase) {
  const auto tenant =
      Parse<v1::Tenant>("pinned_repositories: ['host/shop/app', 'host/123', '/srv/myshop']");
  for (const char* url : {"https://host:8443/shop/app", "ssh://git@host:2222/Shop/app.git",
                          "host:123/app", "git@host:123/app", "/srv/MyShop", "/srv/MyShop.git"}) {
    EXPECT_TRUE(coordinator::IsPinned(tenant, url)) << url;
  }
  EXPECT_FALSE(coordinator::IsPinned(tenant, "https://host:8443/shop/other"));
}

}  // namespace
}  // namespace faultline::testing
