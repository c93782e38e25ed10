// Tests the life cycles of tokens and tenants, and the API's limits.

#include "common/limits.h"
#include "tests/coordinator/server/support/test_coordinator.h"

namespace faultline::testing {
namespace {

using enum absl::StatusCode;

class Accounts : public ::testing::Test {
 protected:
  Accounts() {
    coordinator_.CallAsOperator("CreateTenant", "name: 'shop'");
    admin_ = coordinator_.AddUser("shop", "admin");
  }

  absl::Status ListJobsWith(const std::string& token) {
    return coordinator_.Call(token, "ListJobs").status;
  }
  absl::Status Submit(const std::string& spec) {
    return coordinator_.Call(admin_, "CreateJob", "spec { " + spec + " }").status;
  }

  TestCoordinator coordinator_;
  std::string admin_;
};

TEST_F(Accounts, NoSecretIsStored) {
  const std::string secret = admin_.substr(admin_.rfind('.') + 1);
  const std::string everything = coordinator_.CallAsOperator("Backup", "").text;
  EXPECT_THAT(everything, AllOf(HasSubstr("shop-admin"), Not(HasSubstr(secret))));
}

TEST_F(Accounts, ATokenIsRefusedOnceItExpiresOrIsRevoked) {
  const CallResult short_lived = coordinator_.Call(admin_, "CreateToken", "lifetime { nanos: 1 }");
  EXPECT_TRUE(IsError(ListJobsWith(short_lived["secret"]), kUnauthenticated, "expired"));

  const CallResult token = coordinator_.Call(admin_, "CreateToken");
  EXPECT_TRUE(ListJobsWith(token["secret"]).ok());
  coordinator_.Call(admin_, "RevokeToken", "id: '" + token["id"] + "'");
  EXPECT_TRUE(IsError(ListJobsWith(token["secret"]), kUnauthenticated, "revoked"));
  EXPECT_TRUE(
      IsBadInput(coordinator_.Call(admin_, "CreateToken", "lifetime { seconds: 99999999 }").status,
                 "365 days"));
}

TEST_F(Accounts, ANewUserOfAnOldNameInheritsNoToken) {
  coordinator_.CallAsOperator("DeleteUser", "name: 'shop-admin' force: true", "shop");
  coordinator_.AddUser("shop", "admin");
  EXPECT_TRUE(IsError(ListJobsWith(admin_), kUnauthenticated, "revoked"));
}

TEST_F(Accounts, RevokingAJoinTokenLeavesItsRunnersAlone) {
  const CallResult join = coordinator_.Call(admin_, "CreateJoinToken", "reusable: true");
  EXPECT_THAT(join.text, Not(HasSubstr("expire_time")));
  const std::string credential = coordinator_.Call(join["secret"], "Join")["credential"];
  coordinator_.Call(admin_, "RevokeToken", "id: '" + join["id"] + "'");

  EXPECT_TRUE(
      IsError(coordinator_.Call(join["secret"], "Join").status, kUnauthenticated, "revoked"));
  EXPECT_TRUE(coordinator_.Call(credential, "Exchange", "session_id: 's' sequence: 1").status.ok());
}

TEST_F(Accounts, ATenantIsSuspendedExportedAndDeleted) {
  Must(Submit(kJobSpec));
  coordinator_.Call(admin_, "Upload", "content: 'draft'");
  coordinator_.Call(coordinator_.Call(admin_, "CreateJoinToken")["secret"], "Join");
  coordinator_.CallAsOperator("CorrectUsage",
                              "request_id: 'r' note: 'n' sandbox_time { seconds: 1 }", "shop");
  EXPECT_TRUE(IsError(
      coordinator_.Call(coordinator_.operator_token(), "DeleteTenant", "name: 'shop'").status,
      kFailedPrecondition, "suspend"));

  coordinator_.CallAsOperator("SuspendTenant", "name: 'shop'");
  EXPECT_TRUE(IsError(ListJobsWith(admin_), kPermissionDenied, "suspended"));
  EXPECT_THAT(
      coordinator_.CallAsOperator("ExportTenant", "", "shop").text,
      AllOf(HasSubstr("JOB_STATE_CANCELLED"), HasSubstr("draft"), HasSubstr("suspended the")));
  coordinator_.CallAsOperator("ResumeTenant", "name: 'shop'");
  EXPECT_TRUE(ListJobsWith(admin_).ok());

  coordinator_.CallAsOperator("SuspendTenant", "name: 'shop'");
  coordinator_.CallAsOperator("DeleteTenant", "name: 'shop'");
  std::string everything = coordinator_.CallAsOperator("Backup", "").text;
  everything.erase(everything.find("tenant/shop/"), 12);
  EXPECT_THAT(everything, Not(HasSubstr("/shop/")));
  EXPECT_TRUE(IsError(
      coordinator_.Call(coordinator_.operator_token(), "CreateTenant", "name: 'shop'").status,
      kAlreadyExists, "taken"));
}

TEST_F(Accounts, ListsComeInPages) {
  for (int i = 0; i < 3; ++i) Must(Submit(kJobSpec));
  const CallResult first = coordinator_.Call(admin_, "ListJobs", "page_size: 2");
  EXPECT_EQ(first["id"], "3");
  const CallResult second = coordinator_.Call(
      admin_, "ListJobs", "page_size: 2 page_token: '" + first["next_page_token"] + "'");
  EXPECT_EQ(second["id"], "1");
  EXPECT_EQ(second["next_page_token"], "");
  EXPECT_TRUE(
      IsBadInput(coordinator_.Call(admin_, "ListJobs", "page_token: '7'").status, "page token"));
}

TEST_F(Accounts, ABadSpecIsRefusedWithItsCause) {
  EXPECT_TRUE(IsBadInput(Submit(""), "no kind"));
  EXPECT_TRUE(IsBadInput(Submit(kJobSpec + " priority: 77"), "does not know"));
  EXPECT_TRUE(IsBadInput(Submit(kJobSpec + " pool: 'A/b'"), "pool"));
  EXPECT_TRUE(
      IsBadInput(Submit(kJobSpec + " repository { url: 'https://a:b@host/r' }"), "credentials"));
  EXPECT_TRUE(IsBadInput(Submit("command { directory: '../x' } fault {}"), "not inside"));
  EXPECT_TRUE(
      IsBadInput(Submit("fault { on: '" + std::string(kMaxSpecBytes, 'x') + "' }"), "1 MiB"));
  EXPECT_TRUE(IsBadInput(
      coordinator_.Call(coordinator_.operator_token(), "CreateTenant", "name: '../x'").status,
      "cannot name"));
}

TEST(Limits, AFullDiskRefusesNewWorkAndAllowsTheRest) {
  const TestCoordinator served({.disk = {.min_free_bytes = uint64_t{1} << 60}});
  const std::string& token = served.operator_token();
  EXPECT_TRUE(IsError(served.Call(token, "CreateJob", "spec { " + kJobSpec + " }").status,
                      kResourceExhausted, "disk"));
  EXPECT_TRUE(IsError(served.Call(token, "Upload").status, kResourceExhausted, "disk"));
  EXPECT_TRUE(served.Call(token, "ListJobs").status.ok());
}

TEST(Limits, ATenantOverItsRequestRateIsRefused) {
  const TestCoordinator served({.requests_per_second = 1});
  absl::Status status;
  for (int i = 0; i < 100 && status.ok(); ++i) {
    status = served.Call(served.operator_token(), "ListJobs").status;
  }
  EXPECT_TRUE(IsError(status, kResourceExhausted, "rate"));
}

}  // namespace
}  // namespace faultline::testing
