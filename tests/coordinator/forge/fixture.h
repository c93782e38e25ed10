#pragma once

#include <string>

#include "common/clock.h"
#include "coordinator/forge/github/repository_api.h"
#include "tests/e2e/support/mock_forge.h"

namespace faultline::testing {

// The stand-in, and an App's session with it.
class ForgeTest : public ::testing::Test {
 protected:
  github::Session SessionAs(github::Login login) const {
    login.api_url = forge_.api_url();
    return {std::move(login), Must(AddressPolicy::PublicPlusRanges({"127.0.0.1"})),
            [this] { return Now().wall + clock_ahead_; }};
  }

  static github::RepositoryApi ApiOf(github::Session& session,
                                     github::Purpose purpose = github::Purpose::kCheck) {
    return {session, {"acme", "shop"}, purpose, {}};
  }

  std::string OnForge(const Arguments& git_arguments) const {
    return GitIn(forge_.repository(), git_arguments);
  }

  GitRepo repo_;
  const std::string root_ = repo_.Commit({{"pricing.py", "bug\n"}, {"tests/old.py", "old\n"}});
  MockForge forge_{repo_};
  absl::Duration clock_ahead_;
  github::Session app_ =
      SessionAs({.app_id = MockForge::kAppId, .private_key = forge_.Secret("app.pem")});
  github::RepositoryApi api_ = ApiOf(app_);
};

}  // namespace faultline::testing
