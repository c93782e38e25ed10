// Tenants, users, quotas and usage, from the command line.

#include "common/limits.h"
#include "common/text.h"
#include "faultline/v1/job_service.pb.h"
#include "faultline/v1/usage_service.pb.h"
#include "tests/e2e/fleet/operator.h"

namespace faultline::testing {
namespace {

class Tenants : public ::testing::Test {
 protected:
  Tenants() { fleet_.Save({"tenants", "create", "shop"}); }

  // Adds a user to the tenant, and returns the flags with which to act as them.
  Arguments User(const std::string& name, const std::string& role) {
    fleet_.Save(Arguments{"users", "set", name, "--role", role} + shop_);
    return {"--token-file", fleet_.Save(Arguments{"tokens", "create", "--user", name} + shop_)};
  }

  GitRepo repo_;
  const Arguments prove_ = CommitQuickFix(repo_);
  Fleet fleet_{repo_, {"--max-open-jobs", "1"}};
  const Arguments shop_ = {"--tenant", "shop"};
};

TEST_F(Tenants, ATenantRunsItsJobsOnItsOwnRunnerUntilItIsSuspendedAndDeleted) {
  const Arguments admin = User("lead", "admin");
  const Arguments viewer = User("wall", "viewer");
  fleet_.AddRunner({}, admin);
  EXPECT_TRUE(Refused(fleet_.Run(With(prove_, viewer)), "needs the role member"));
  EXPECT_TRUE(Concluded(fleet_.Run(With(prove_, admin)), v1::VERDICT_PROVEN, 0));
  EXPECT_THAT(fleet_.Run(Arguments{"logs", "1"} + viewer).out, HasSubstr("limit=100"));
  EXPECT_TRUE(Refused(fleet_.Run({"jobs", "show", "1"}), "no such job"));

  EXPECT_TRUE(Refused(fleet_.Run({"tenants", "delete", "shop"}), "suspend"));
  fleet_.Save({"tenants", "suspend", "shop"});
  EXPECT_TRUE(Refused(fleet_.Run(Arguments{"jobs", "list"} + admin), "suspended"));
  EXPECT_THAT(fleet_.Run({"tenants", "export", "shop"}).out,
              AllOf(HasSubstr("VERDICT_PROVEN"), Not(HasSubstr("flt."))));
  fleet_.Save({"tenants", "delete", "shop"});
  EXPECT_TRUE(Refused(fleet_.Run(Arguments{"jobs", "list"} + admin), "does not know this token"));
}

TEST_F(Tenants, ARevokedTokenIsRefusedAndTheAuditLogSaysWhoRevokedIt) {
  const Arguments member = User("ci", "member");
  const std::string id =
      Ask<v1::ListTokensResponse>(fleet_, Arguments{"tokens", "list"} + member).tokens().at(0).id();
  fleet_.Save(Arguments{"tokens", "revoke", Must(ReadFile(member.back()))} + shop_);
  EXPECT_TRUE(Refused(fleet_.Run(Arguments{"jobs", "list"} + member), "revoked"));
  EXPECT_THAT(fleet_.Run(Arguments{"audit"} + shop_).out,
              HasSubstr("default/admin  revoked token " + id));
}

TEST_F(Tenants, NoCommandActsOnAnUnintendedTenantOrCoordinator) {
  fleet_.env["FAULTLINE_TENANT"] = "nowhere";
  EXPECT_EQ(fleet_.Run(Arguments{"jobs", "list"} + shop_).exit_code, 0);
  EXPECT_TRUE(Refused(fleet_.Run({"jobs", "list"}), "no tenant nowhere"));
  EXPECT_TRUE(Refused(fleet_.Run({"usage", "--tenant=shop", "correct", "--hours=1", "--note=x"}),
                      "--tenant must come after"));
  const Environment bare = {{"FAULTLINE_DATA_DIR", ""}};
  EXPECT_TRUE(Refused(Faultline(repo_, {"backup", "copy"}, bare), "--server"));
}

TEST_F(Tenants, AQuotaWarnsAndThenRefuses) {
  fleet_.AddRunner({}, shop_);
  fleet_.Save({"tenants", "update", "shop", "--quota-hours", "10"});
  fleet_.Save(Arguments{"usage", "correct", "--hours", "9", "--note", "Moved in"} + shop_);
  EXPECT_THAT(fleet_.Run(With(prove_, shop_)).job().warnings(),
              ::testing::Contains(HasSubstr("monthly quota")));

  fleet_.Save(Arguments{"usage", "correct", "--hours", "1", "--note", "More"} + shop_);
  EXPECT_TRUE(ExitedInconclusive(fleet_.Run(With(prove_, shop_)), "ask the operator for more"));
  EXPECT_THAT(fleet_.Run(Arguments{"usage"} + shop_).out, HasSubstr("of a quota of 10.000"));
}

TEST_F(Tenants, UsageComesAsATableAsJsonAndAsCsvWithNoFormulas) {
  fleet_.AddRunner();
  const v1::Job job = fleet_.Run(prove_).job();
  const auto usage = Ask<v1::Usage>(fleet_, {"usage"});
  EXPECT_EQ(usage.billed().DebugString(), job.sandbox_time().DebugString());
  EXPECT_EQ(usage.totals().at(0).attempts(), 7);
  EXPECT_THAT(fleet_.Run({"usage"}).out, HasSubstr("default (self-hosted)"));

  fleet_.Save({"usage", "correct", "--hours", "-0.5", "--note", "=1+1;@A1 \"x\"\nnext"});
  const std::string csv = fleet_.Run({"usage", "--entries", "--csv"}).out;
  EXPECT_THAT(Lines(csv), SizeIs(9));
  EXPECT_THAT(csv, HasSubstr(R"(,-1800.000,yes,"'=1+1;'@A1 ""x"")"));
}

TEST_F(Tenants, AFullQueueRefusesAJobButNotTheRepeatOfOne) {
  const Arguments once = With(prove_, {"--request-id", "build-7"});
  ChildProgram first = fleet_.Start(once);
  ASSERT_TRUE(Eventually([&] { return fleet_.Run({"jobs", "show", "1"}).exit_code == 0; }));
  ChildProgram repeat = fleet_.Start(once);
  EXPECT_TRUE(ExitedInconclusive(fleet_.Run(prove_), "the limit is 1"));

  fleet_.AddRunner();
  EXPECT_EQ(first.Wait().job().id(), "1");
  EXPECT_EQ(repeat.Wait().job().id(), "1");
}

TEST_F(Tenants, WhatIsTooLargeIsRefusedAndMakesNoJob) {
  repo_.Write({{"tests/huge.bin", std::string(kMaxUploadBytes + 1, 'x')}});
  EXPECT_TRUE(
      Refused(fleet_.Run(With(prove_, {"--draft", "tests/huge.bin"})), "larger than the limit"));
  EXPECT_TRUE(
      Refused(fleet_.Run(prove_ + Arguments(11, std::string(100'000, 'x'))), "at most 1 MiB"));
  EXPECT_THAT(Ask<v1::ListJobsResponse>(fleet_, {"jobs", "list"}).jobs(), IsEmpty());
}

}  // namespace
}  // namespace faultline::testing
