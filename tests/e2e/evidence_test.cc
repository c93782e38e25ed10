#include "absl/strings/str_replace.h"
#include "tests/e2e/support/fleet.h"
#include "tests/e2e/support/shop.h"

namespace faultline::testing {
namespace {

TEST(Evidence, RealRunsVerifyOffline) {
  const GitRepo repo;
  const std::string fix = shop::CommitFix(repo);
  ASSERT_EQ(Faultline(repo, Arguments{"prove", fix, "--remember"} + shop::kPytest).exit_code, 0);
  ASSERT_EQ(Faultline(repo, {"memory", "reprove", "1"}).exit_code, 0);
  ASSERT_EQ(Faultline(repo, {"health"}).exit_code, 0);
  repo.Git({"switch", "--quiet", "--create", "revert"});
  repo.Commit({{"pricing.py", shop::kBuggy}});
  ASSERT_EQ(Faultline(repo, {"guard", "--base", "main", "--head", "HEAD"}).exit_code, 1);
  ASSERT_EQ(Faultline(repo, {"checks", "override", "HEAD", "--reason", "A hotfix"}).exit_code, 0);

  const std::string bundle = repo.scratch() / "bundle.jsonl";
  const std::string key = repo.scratch() / "key.pub";
  Must(WriteFile(key, Faultline(repo, {"evidence", "key"}).out));
  ASSERT_EQ(Faultline(repo, {"evidence", "export", bundle, "--repo", "."}).exit_code, 0);
  EXPECT_TRUE(Refused(Faultline(repo, {"evidence", "export", bundle}), "exists"));

  const Arguments verify = {"evidence", "verify", bundle};
  const Output pinned = Faultline(repo, verify + Arguments{"--key", key});
  EXPECT_EQ(pinned.exit_code, 0);
  EXPECT_THAT(pinned.out, AllOf(StartsWith("VERIFIED"), HasSubstr("5 verdicts"),
                                HasSubstr("1 check (1 waived)")));
  EXPECT_THAT(Faultline(repo, verify).out,
              AllOf(StartsWith("CONSISTENT"), HasSubstr("integrity only")));
  EXPECT_EQ(Faultline(repo, verify + Arguments{"--key", std::string(64, '0')}).exit_code, 1);
  EXPECT_TRUE(Refused(Faultline(repo, verify + Arguments{"--key", ""}), "--key"));

  Must(WriteFile(bundle, absl::StrReplaceAll(Must(ReadFile(bundle)), {{"Ship", "Sell"}})));
  const Output changed = Faultline(repo, verify);
  EXPECT_EQ(changed.exit_code, 1);
  EXPECT_THAT(changed.out, StartsWith("BROKEN"));
}

TEST(Evidence, ABackupAndItsEncryptionKeyRestoreTheSigningKey) {
  const GitRepo repo;
  const Fleet fleet(repo);
  const std::string key = Must(ReadFile(fleet.Save({"evidence", "key"})));
  const std::string backup = repo.scratch() / "backup";
  const std::string restored = repo.scratch() / "restored";
  const std::string encryption_key = fleet.data_folder() / "encryption.key";
  fleet.Save({"backup", backup});
  ASSERT_EQ(Faultline(repo, {"restore", backup, "--data-dir", restored, "--encryption-key-file",
                             encryption_key})
                .exit_code,
            0);
  fs::copy_file(encryption_key, fs::path(restored) / "encryption.key",
                fs::copy_options::skip_existing);
  EXPECT_EQ(Faultline(repo, {"evidence", "key", "--data-dir", restored}).out, key);
}

}  // namespace
}  // namespace faultline::testing
