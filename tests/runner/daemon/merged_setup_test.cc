// Tests which `setup` gets the operator's credentials, with real git and a real sandbox.

#include "common/text.h"
#include "runner/daemon/worker.h"
#include "runner/settings/settings.h"
#include "tests/support/git_repo.h"
#include "tests/support/testing.h"

namespace faultline::testing {
namespace {

constexpr std::string_view kSettings = R"(
[setup]
script = 'echo "${TOKEN:+with} ${STEER:-}" > got'
inputs = ["lock"]
)";

class MergedSetup : public ::testing::Test {
 protected:
  MergedSetup() {
    WriteFiles(repo_.scratch(), {{"token", "a long token"}});
    worker_ = Must(runner::MakeWorker(
        {.cache_folder = repo_.scratch() / "source", .allowed_repositories = {repo_.path()}},
        {.cache_folder = repo_.scratch() / "runs",
         .setup_access = {.secret_files = {{"TOKEN", repo_.scratch() / "token"}}}}));
    repo_.Git({"switch", "--quiet", "--create", "change"});
  }

  // Returns whether the setup got the credential. `more` is merged into the run task.
  bool GetsCredential(const std::string& commit, const std::string& more = "") {
    auto task =
        Parse<v1::Task>("run { command { argv: ['cat', 'got'] fails_by: FAILS_BY_EXIT_CODE } }");
    task.mutable_repository()->set_url(repo_.path());
    task.mutable_run()->mutable_tree()->set_commit(commit);
    *task.mutable_run()->mutable_project() = Must(runner::ParseSettings(kSettings, "settings"));
    task.mutable_run()->MergeFrom(Parse<v1::RunTask>(more));

    log_.clear();
    const runner::TaskContext context = {
        .tenant = "acme",
        .download = [](const std::string& /*digest*/) { return "uploaded"; },
        .log = [this](std::string_view text) { log_ += text; },
        .meter = [](absl::Duration /*time*/) {}};
    EXPECT_EQ(Must(worker_(context, task)).run().outcome(), v1::OUTCOME_PASSED) << log_;
    return Contains(log_, "\nwith ") || log_.starts_with("with ");
  }

  GitRepo repo_;
  const std::string old_ = repo_.Commit({{"lock", "1"}});
  const std::string tip_ =
      repo_.Commit({{"lock", "2"}, {"faultline.toml", std::string(kSettings)}});
  runner::Worker worker_;
  std::string log_;
};

TEST_F(MergedSetup, OldCommitsAndChangesWithTheSameSetupGetTheCredential) {
  EXPECT_TRUE(GetsCredential(old_));
  EXPECT_TRUE(GetsCredential(repo_.Commit({{"source", "new"}})));
}

TEST_F(MergedSetup, AChangedInputGetsNoCredentialUntilItIsMerged) {
  const std::string change = repo_.Commit({{"lock", "3"}});
  EXPECT_FALSE(GetsCredential(change));
  EXPECT_THAT(log_, HasSubstr("differ from the default branch's"));
  EXPECT_FALSE(GetsCredential(tip_, "tree { edits { put_file { path: 'lock' digest: 'd' } } }"));

  repo_.Git({"branch", "--force", "main", change});
  EXPECT_TRUE(GetsCredential(change));
}

TEST_F(MergedSetup, SettingsThatAJobChangesGetNoCredential) {
  EXPECT_FALSE(
      GetsCredential(tip_, R"(project { setup { script: 'echo "${TOKEN:+with} " >got' } })"));
  EXPECT_FALSE(GetsCredential(tip_, "project { setup { inputs: 'more' } }"));
  EXPECT_FALSE(GetsCredential(tip_, "project { env { key: 'STEER' value: 'elsewhere' } }"));

  EXPECT_TRUE(GetsCredential(tip_, "command { env { key: 'STEER' value: 'elsewhere' } }"));
  EXPECT_THAT(log_, Not(HasSubstr("elsewhere")));
}

}  // namespace
}  // namespace faultline::testing
