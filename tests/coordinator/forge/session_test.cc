#include "tests/coordinator/forge/fixture.h"

namespace faultline::testing {
namespace {

using github::PausedUntil;
using github::RateLimit;
using ForgeSession = ForgeTest;

constexpr const char* kMint = "apps/create-installation-access-token";
const absl::Time kNoon = absl::FromUnixSeconds(1'800'000'000);

TEST_F(ForgeSession, ReusesTokensAndAnswersAndReplacesARevokedToken) {
  EXPECT_EQ(Must(api_.TipOf("main")), root_);
  EXPECT_EQ(Must(api_.TipOf("main")), root_);
  EXPECT_EQ(forge_.Requests(kMint), 1);
  EXPECT_EQ(forge_.Requests("repos/get-branch (not modified)"), 1);

  const std::string next = repo_.Commit({});
  forge_.Push(next);
  forge_.Push(root_, "odd/100%#é");
  forge_.Control({"revoke_tokens"});
  EXPECT_EQ(Must(api_.TipOf("main")), next);
  EXPECT_EQ(Must(api_.TipOf("odd/100%#é")), root_);
  EXPECT_EQ(Must(api_.TipOf("missing")), std::nullopt);
  EXPECT_EQ(forge_.Requests(kMint), 2);
}

TEST_F(ForgeSession, HandsOutNoCloneTokenThatIsAboutToExpire) {
  const std::string token = Must(app_.CloneToken({"acme", "shop"}, {}));
  clock_ahead_ = absl::Minutes(40);
  EXPECT_EQ(Must(app_.CloneToken({"acme", "shop"}, {})), token);
  // It asks for another, with a JWT that the forge finds to be from the future.
  clock_ahead_ = absl::Minutes(50);
  EXPECT_TRUE(absl::IsUnauthenticated(app_.CloneToken({"acme", "shop"}, {}).status()));
}

TEST_F(ForgeSession, ReadsEveryPage) {
  forge_.Control({"page_size", "2"});
  for (int i = 0; i < 5; ++i) forge_.Control({"open_pull", root_, "main"});
  for (int round = 0; round < 2; ++round) {
    const auto pulls = Must(api_.OpenPulls());
    ASSERT_THAT(pulls, SizeIs(5));
    EXPECT_EQ(pulls.front().number(), 1);
  }
  EXPECT_EQ(forge_.Requests("pulls/list (not modified)"), 3);
}

TEST_F(ForgeSession, SendsNothingUntilARateLimitHasPassed) {
  forge_.Control({"trouble", "repos/get", "forbidden", "primary limit"});
  EXPECT_TRUE(IsError(api_.Describe().status(), absl::StatusCode::kPermissionDenied, "403"));
  EXPECT_GT(PausedUntil(api_.Describe().status()), Now().wall + absl::Minutes(25));
  EXPECT_TRUE(PausedUntil(api_.Describe().status()));
  EXPECT_EQ(forge_.Requests("repos/get"), 2);
  // The App has a budget apart from its installation's, so runners can still clone.
  EXPECT_TRUE(app_.CloneToken({"acme", "shop"}, {}).ok());

  clock_ahead_ = absl::Minutes(31);
  EXPECT_EQ(Must(api_.Describe()).default_branch(), "main");
}

TEST(ForgeRateLimit, ObeysRetryAfterThenTheResetAndElseBacksOff) {
  const std::map<std::string, std::string> spent = {{"x-ratelimit-remaining", "0"},
                                                    {"x-ratelimit-reset", "1800000600"}};
  RateLimit limit;
  HttpResponse both = {.status = 403, .headers = spent};
  both.headers["retry-after"] = "30";
  EXPECT_TRUE(limit.Learn(both, kNoon));
  EXPECT_EQ(limit.Admit(false, kNoon), kNoon + absl::Seconds(30));

  EXPECT_FALSE(limit.Learn({.status = 200, .headers = spent}, kNoon));
  EXPECT_EQ(limit.Admit(false, kNoon), kNoon + absl::Minutes(10));

  for (const int minutes : {1, 2, 4, 8, 16, 32, 60, 60}) {
    EXPECT_TRUE(limit.Learn({.status = 403, .body = "a secondary rate limit"}, kNoon));
    EXPECT_EQ(limit.Admit(false, kNoon), kNoon + absl::Minutes(minutes));
  }
}

TEST(ForgeRateLimit, KeepsWritesUnderEightyAMinute) {
  RateLimit limit;
  int sent = 0;
  while (sent < 100 && limit.Admit(true, kNoon) <= kNoon) ++sent;
  EXPECT_EQ(sent, 70);
  EXPECT_LE(limit.Admit(false, kNoon), kNoon);
  EXPECT_EQ(limit.Admit(true, kNoon + absl::Minutes(1)), kNoon + absl::Minutes(1));
}

}  // namespace
}  // namespace faultline::testing
