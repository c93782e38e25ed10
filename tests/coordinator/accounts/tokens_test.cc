// Join tokens, the last admin, and how many records a tenant may have.

#include "coordinator/accounts/tokens.h"

#include "common/ids.h"
#include "coordinator/accounts/authentication.h"
#include "coordinator/accounts/join_tokens.h"
#include "coordinator/accounts/limits.h"
#include "coordinator/accounts/users.h"
#include "coordinator/memory/incidents.h"
#include "coordinator/memory/settings.h"
#include "tests/coordinator/support/rig.h"

namespace faultline::testing {
namespace {

using enum absl::StatusCode;

class Tokens : public ::testing::Test {
 protected:
  Tokens() {
    rig_.AddTenant("shop");
    lead_ = AddUser("shop", "lead", "ADMIN");
  }

  absl::StatusOr<Caller> Admit(const v1::Token& token, const std::string& tenant = "") {
    ASSIGN_OR_RETURN(Caller caller, coordinator::Authenticate(
                                        rig_.store(), {token.secret(), tenant}, rig_.now().wall));
    caller.entropy = RandomHex(coordinator::kEntropyBytes);
    return caller;
  }

  absl::Status SetRole(const std::string& tenant, const std::string& name, const std::string& role,
                       const std::string& more = "") {
    const auto request = fmt::format("user {{ name: '{}' role: ROLE_{} }} {}", name, role, more);
    return rig_.Call(coordinator::SetUser, rig_.As(tenant), request).status();
  }

  v1::Token AddUser(const std::string& tenant, const std::string& name, const std::string& role) {
    Must(SetRole(tenant, name, role));
    return Must(rig_.Call(coordinator::CreateToken, rig_.As(tenant), "user: '" + name + "'"));
  }

  absl::Status Remove(const std::string& request) {
    return rig_.Call(coordinator::DeleteUser, rig_.As("shop"), request).status();
  }

  absl::Status Revoke(const v1::Token& token, const std::string& more = "") {
    return rig_
        .Call(coordinator::RevokeToken, Must(Admit(token)), "id: '" + token.id() + "' " + more)
        .status();
  }

  v1::Token JoinTokenBy(const v1::Token& maker, const std::string& request = "",
                        const std::string& tenant = "") {
    return Must(rig_.Call(coordinator::CreateJoinToken, Must(Admit(maker, tenant)), request));
  }

  absl::StatusOr<v1::JoinResponse> Join(const v1::Token& token, const std::string& request = "") {
    ASSIGN_OR_RETURN(const Caller caller, Admit(token));
    return rig_.Call(coordinator::Join, caller, request);
  }

  // Adds empty records until the shop has `number` of this kind, and deletes the cached count.
  void Fill(const std::string& kind, uint64_t number) {
    const std::string prefix = kind + "/shop/";
    for (const auto& [key, value] : rig_.store().records())
      number -= key.starts_with(prefix) ? 1 : 0;
    coordinator::Writes writes = {{"counter/shop/records/" + kind, std::nullopt}};
    for (uint64_t i = 0; i < number; ++i) writes.emplace(prefix + RandomHex(8), "");
    Must(rig_.store().Commit(writes, coordinator::Durability::kSynced));
  }

  Rig rig_;
  v1::Token lead_;
};

TEST_F(Tokens, AJoinTokenAdmitsOneRunnerUnlessItIsForAPool) {
  for (const char* request : {"", "lifetime { seconds: 9999 }"}) {
    const v1::Token token = JoinTokenBy(lead_, request);
    const Caller admitted_early = Must(Admit(token));
    const std::string first = Must(Join(token)).runner_id();
    EXPECT_TRUE(IsError(Join(token).status(), kUnauthenticated, "spent by runner " + first));
    EXPECT_TRUE(IsError(rig_.Call(coordinator::Join, admitted_early, "").status(), kUnauthenticated,
                        "spent"));
  }
  const v1::Token pool = JoinTokenBy(lead_, "reusable: true");
  EXPECT_NE(Must(Join(pool)).runner_id(), Must(Join(pool)).runner_id());
}

TEST_F(Tokens, AJoinWhoseReplyWasLostIsRepeated) {
  const v1::Token token = JoinTokenBy(lead_);
  EXPECT_TRUE(IsBadInput(Join(token, "request_id: 'guessable'").status(), "random"));
  const std::string request = "request_id: '" + RandomHex(32) + "'";
  const v1::JoinResponse lost = Must(Join(token, request));
  rig_.Restart();
  EXPECT_EQ(Must(Join(token, request)).DebugString(), lost.DebugString());
  EXPECT_TRUE(IsError(Join(token, "request_id: '" + RandomHex(32) + "'").status(), kUnauthenticated,
                      "spent"));

  v1::Token credential;
  credential.set_secret(lost.credential());
  EXPECT_EQ(Must(Admit(credential)).token.runner(), lost.runner_id());
}

TEST_F(Tokens, AJoinTokenIsRevokedWithItsCreator) {
  const v1::Token kept = JoinTokenBy(lead_, "reusable: true");
  const v1::Token of_removed = JoinTokenBy(AddUser("shop", "ann", "ADMIN"), "reusable: true");
  const v1::Token bob = AddUser("shop", "bob", "ADMIN");
  const v1::Token of_demoted = JoinTokenBy(bob);
  const Caller admitted_early = Must(Admit(bob));

  Must(Remove("name: 'ann'"));
  Must(SetRole("shop", "bob", "MEMBER"));
  EXPECT_TRUE(absl::IsPermissionDenied(
      rig_.Call(coordinator::CreateJoinToken, admitted_early, "").status()));
  Must(SetRole("shop", "ann", "ADMIN"));
  Must(SetRole("shop", "bob", "ADMIN"));
  EXPECT_TRUE(IsError(Join(of_removed).status(), kUnauthenticated, "revoked"));
  EXPECT_TRUE(IsError(Join(of_demoted).status(), kUnauthenticated, "revoked"));
  EXPECT_TRUE(Join(kept).ok());
}

TEST_F(Tokens, AFormerOperatorKeepsOnlyTheJoinTokensOfAnAdmin) {
  AddUser(kDefaultTenant, "other", "OPERATOR");
  const v1::Token maker = AddUser(kDefaultTenant, "ops", "OPERATOR");
  const v1::Token hosted = JoinTokenBy(maker, "enrolment { hosted: true }");
  const v1::Token abroad = JoinTokenBy(maker, "", "shop");
  const v1::Token own = JoinTokenBy(maker);
  Must(SetRole(kDefaultTenant, "ops", "ADMIN"));
  EXPECT_TRUE(IsError(Join(hosted).status(), kUnauthenticated, "revoked"));
  EXPECT_TRUE(IsError(Join(abroad).status(), kUnauthenticated, "revoked"));
  EXPECT_TRUE(Join(own).ok());
}

TEST_F(Tokens, TheLastAdminIsKeptUnlessThatIsForced) {
  AddUser("shop", "member", "MEMBER");
  Must(SetRole("shop", "tokenless", "ADMIN"));
  Must(rig_.Call(coordinator::CreateToken, Must(Admit(lead_)), "lifetime { seconds: 1 }"));
  JoinTokenBy(lead_, "reusable: true");
  rig_.Skip(absl::Seconds(1));
  for (const absl::Status& refusal :
       {Revoke(lead_), Remove("name: 'lead'"), SetRole("shop", "lead", "MEMBER")}) {
    EXPECT_TRUE(IsError(refusal, kFailedPrecondition, "without an admin"));
  }
  EXPECT_TRUE(Remove("name: 'tokenless'").ok());

  const v1::Token second = Must(rig_.Call(coordinator::CreateToken, Must(Admit(lead_)), ""));
  EXPECT_TRUE(Revoke(lead_).ok());
  EXPECT_TRUE(Revoke(second, "force: true").ok());
  EXPECT_TRUE(SetRole("shop", "lead", "MEMBER", "force: true").ok());
}

TEST_F(Tokens, AnAdminDoesNotReplaceTheLastOperator) {
  AddUser(kDefaultTenant, "admin", "ADMIN");
  EXPECT_TRUE(IsError(Revoke(AddUser(kDefaultTenant, "ops", "OPERATOR")), kFailedPrecondition,
                      "without an operator"));
}

TEST_F(Tokens, EachKindOfRecordIsBounded) {
  const v1::Token pool = JoinTokenBy(lead_, "reusable: true");
  const auto call = [this](auto handle, const std::string& request) {
    return rig_.Call(handle, Must(Admit(lead_)), request).status();
  };
  const auto incident_in = [&](const std::string& url) {
    return call(coordinator::CreateIncident, "report { title: 't' } repository: '" + url + "'");
  };
  const std::vector<std::pair<coordinator::RecordLimit, std::function<absl::Status()>>> kinds = {
      {coordinator::kUserLimit, [&] { return SetRole("shop", RandomHex(4), "VIEWER"); }},
      {coordinator::kRunnerLimit, [&] { return Join(pool).status(); }},
      {coordinator::kTokenLimit, [&] { return call(coordinator::CreateToken, ""); }},
      {coordinator::kIncidentLimit, [&] { return incident_in("/shop"); }},
      {coordinator::kRepositoryLimit,
       [&] { return call(coordinator::SetRepository, "url: '/" + RandomHex(4) + "'"); }}};
  for (const auto& [limit, create] : kinds) {
    Fill(limit.kind, limit.max - 1);
    EXPECT_TRUE(create().ok()) << limit.kind;
    EXPECT_TRUE(
        IsError(create(), kFailedPrecondition, fmt::format("{} {}", limit.max, limit.kind)));
  }
  EXPECT_TRUE(IsError(call(coordinator::CreateJoinToken, ""), kFailedPrecondition, "token"));
  EXPECT_TRUE(IsError(incident_in("/new"), kFailedPrecondition, "repository"));
  EXPECT_TRUE(call(coordinator::SetRepository, "url: '/shop' gate: true").ok());
  EXPECT_TRUE(SetRole(kDefaultTenant, "elsewhere", "VIEWER").ok());
}

TEST_F(Tokens, RemovingARecordMakesRoom) {
  Fill("user", coordinator::kUserLimit.max - 1);
  Must(SetRole("shop", "last", "VIEWER"));
  Must(Remove("name: 'last'"));
  EXPECT_TRUE(SetRole("shop", "next", "VIEWER").ok());
  EXPECT_FALSE(SetRole("shop", "too-many", "VIEWER").ok());
}

TEST_F(Tokens, AViewerCannotUseUpTheRoomForAnAdminsTokens) {
  const v1::Token viewer = AddUser("shop", "viewer", "VIEWER");
  Fill("token", coordinator::kTokenLimitBelowAdmin.max);
  EXPECT_TRUE(IsError(rig_.Call(coordinator::CreateToken, Must(Admit(viewer)), "").status(),
                      kFailedPrecondition, "an admin can"));
  EXPECT_TRUE(rig_.Call(coordinator::CreateToken, Must(Admit(lead_)), "").ok());
}

}  // namespace
}  // namespace faultline::testing
