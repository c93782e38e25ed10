// The encryption key, as an operator handles it.

#include <csignal>

#include "common/ids.h"
#include "common/text.h"
#include "tests/e2e/fleet/operator.h"
#include "tests/e2e/support/mock_forge.h"
#include "tests/e2e/support/webhooks/receiver.h"
#include "tests/support/file_search.h"

namespace faultline::testing {
namespace {

// A tenant with a secret of each kind, a notification that waits for a retry, and a backup.
class EncryptionKey : public ::testing::Test {
 protected:
  EncryptionKey() {
    receiver_.AnswerWith(503);
    fleet_.Save({"notifications", "add", receiver_.Url(hook_path_), "--event=incident.created"});
    forge_.Connect(fleet_, forge_.WithToken());
    public_key_ = fleet_.Run({"evidence", "key"}).out;
    fleet_.Save({"incident", "create", "--title=Charged twice", "--repo", repo_.path()});
    receiver_.Await("incident.created");
    backed_up_ = fleet_.Run({"backup", backup_}).out;
    Stop();
  }

  void Stop() {
    fleet_.coordinator().Signal(SIGTERM);
    fleet_.coordinator().Wait();
  }

  Output Offline(const Arguments& arguments) const {
    return Faultline(repo_, arguments + Arguments{"--data-dir", data_});
  }

  void ExpectSecretsKept() {
    fleet_.StartCoordinator();
    EXPECT_EQ(fleet_.Run({"evidence", "key"}).out, public_key_);
    EXPECT_EQ(fleet_.Run({"github", "show"}).exit_code, 0);
    EXPECT_THAT(fleet_.Run({"notifications", "list"}).out, HasSubstr("127.0.0.1"));
  }

  void ExpectOnlySecretsLost(const Output& told) {
    EXPECT_EQ(told.exit_code, 0);
    EXPECT_THAT(told.out, AllOf(HasSubstr("the evidence key"), HasSubstr("the forge connection"),
                                HasSubstr("the receiver")));
    fleet_.StartCoordinator();
    EXPECT_THAT(fleet_.Run({"incident", "show", "1"}).out, HasSubstr("Charged twice"));
    EXPECT_THAT(fleet_.Run({"audit"}).out, HasSubstr("discarded the forge connection"));
    EXPECT_THAT(fleet_.Run({"notifications", "list"}).out, Not(HasSubstr("127.0.0.1")));
    EXPECT_EQ(fleet_.Run({"evidence", "key"}).exit_code, 0);
  }

  GitRepo repo_;
  const std::string root_ = repo_.Commit({{"README", "A shop\n"}});
  MockForge forge_{repo_};
  WebhookReceiver receiver_;
  Fleet fleet_{repo_, MockForge::kCoordinatorFlags};
  const fs::path data_ = fleet_.data_folder();
  const fs::path key_ = data_ / "encryption.key";
  const fs::path backup_ = repo_.scratch() / "backup";
  const std::string hook_path_ = "/" + RandomHex(16);
  std::string public_key_;
  std::string backed_up_;
};

TEST_F(EncryptionKey, NoSecretIsInTheStoreOrItsBackup) {
  for (const fs::path& folder : {data_, backup_}) {
    EXPECT_TRUE(AnyFileContains(folder, "Charged twice"));
    for (const std::string& secret :
         {hook_path_, forge_.Secret("token"), forge_.Secret("webhook-secret")}) {
      EXPECT_FALSE(AnyFileContains(folder, secret)) << folder;
    }
  }
  EXPECT_FALSE(AnyFileContains(backup_, Trim(Must(ReadFile(key_)))));
}

TEST_F(EncryptionKey, AfterARotationTheStoreNeedsTheNewKeyAndTheBackupTheOld) {
  const fs::path old_key = repo_.scratch() / "old.key";
  fs::copy_file(key_, old_key);
  ASSERT_EQ(Offline({"secrets", "rotate-key"}).exit_code, 0);
  fleet_.StartCoordinator();
  Stop();
  Must(WriteFile(key_, FirstLine(Must(ReadFile(key_)))));
  ExpectSecretsKept();
  Stop();

  Must(RemoveTree(data_));
  const Output restored = Offline({"restore", backup_, "--encryption-key-file", old_key});
  EXPECT_THAT(restored.out, AllOf(HasSubstr("Restored"), Not(HasSubstr("lost"))));
  fs::copy_file(old_key, key_);
  ExpectSecretsKept();
}

TEST_F(EncryptionKey, ABackupNamesItsKeyAndRestoresAllButSecretsWithoutIt) {
  const std::string id(Trim(Must(ReadFile(backup_ / "key-ids"))));
  EXPECT_THAT(id, SizeIs(16));
  EXPECT_THAT(backed_up_, HasSubstr(id));
  Must(RemoveTree(data_));
  const Output restored = Offline({"restore", backup_});
  EXPECT_THAT(restored.out, HasSubstr(id));
  ExpectOnlySecretsLost(restored);
}

TEST_F(EncryptionKey, WithoutTheKeyACoordinatorStartsOnlyAfterSecretsAreDiscarded) {
  EXPECT_THAT(Offline({"secrets", "discard"}).out, HasSubstr("all were kept"));
  Must(RemoveTree(key_));
  const Arguments start = {"faultline-coordinator", "--listen=127.0.0.1:0", "--data-dir", data_};
  EXPECT_TRUE(Refused(ChildProgram(start, repo_.scratch()).Wait(), "faultline secrets discard"));
  ExpectOnlySecretsLost(Offline({"secrets", "discard"}));
}

}  // namespace
}  // namespace faultline::testing
