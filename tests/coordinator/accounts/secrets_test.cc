// Encryption of secrets, checked on a real RocksDB and in its files.

#include "absl/strings/escaping.h"
#include "common/ids.h"
#include "common/text.h"
#include "coordinator/secrets/encrypted_store.h"
#include "coordinator/secrets/rotation.h"
#include "coordinator/startup/format.h"
#include "coordinator/store/keys.h"
#include "coordinator/store/rocks/rocks_store.h"
#include "tests/support/file_search.h"
#include "tests/support/testing.h"

namespace faultline::coordinator {
namespace {

using testing::AnyFileContains;
using testing::ElementsAre;
using testing::IsBadInput;
using testing::Must;

// Simulates a crash after the commits and before the compaction.
class StoreThatCannotCompact final : public Store {
 public:
  explicit StoreThatCannotCompact(Store& store) : store_(store) {}

  absl::StatusOr<std::optional<std::string>> Get(const std::string& key) const override {
    return store_.Get(key);
  }
  absl::Status Scan(const Range& range, const Visitor& visit) const override {
    return store_.Scan(range, visit);
  }
  absl::Status Commit(const Writes& writes, Durability durability) override {
    return store_.Commit(writes, durability);
  }
  std::unique_ptr<Reader> Snapshot() const override { return store_.Snapshot(); }
  absl::Status Compact(const std::string& /*prefix*/) override { return Fault("the power failed"); }

 private:
  Store& store_;
};

class Secrets : public ::testing::Test {
 protected:
  void Reopen() {
    stored_.reset();
    stored_ = Must(OpenRocksStore(data() / "store"));
  }

  // Opens the store in the same steps as a starting coordinator.
  absl::StatusOr<std::unique_ptr<Store>> Start(const fs::path& key_file = {}) {
    Reopen();
    ASSIGN_OR_RETURN(const Keyring keyring, KeyringFor(*stored_, data(), key_file));
    RETURN_IF_ERROR(EnsureFormat(*stored_, 1).status());
    RETURN_IF_ERROR(EncryptWithFirstKey(*stored_, keyring));
    return EncryptSecretsIn(*stored_, keyring);
  }

  // Random bytes are not compressed, so a plaintext secret can be found in the files.
  static std::string NewSecret() { return "s" + absl::HexStringToBytes(RandomHex(24)); }

  static void Put(Store& store, const std::string& key, std::optional<std::string> value) {
    Must(store.Commit({{key, std::move(value)}}, Durability::kSynced));
  }

  void BeOfFormatOne() {
    Reopen();
    Put(*stored_, keys::kMeta,
        testing::Parse<store::v1::Meta>("format_version: 1").SerializeAsString());
  }

  const fs::path& data() const { return folder_.path(); }

  const TempFolder folder_ = testing::Scratch();
  const fs::path key_file_ = DefaultKeyFile(data());
  const std::string secret_ = NewSecret();
  std::unique_ptr<Store> stored_;
};

TEST_F(Secrets, AreReadBackAndAreInNoFile) {
  const auto store = Must(Start());
  for (const char* key : {"evidence-key/shop/", "forge/shop/", "receiver/shop/1"}) {
    Put(*store, key, secret_);
    EXPECT_EQ(Must(store->Get(key)), secret_);
    std::vector<std::string> scanned;
    Must(store->Snapshot()->Scan({.prefix = key}, [&](auto /*key*/, std::string_view value) {
      scanned.emplace_back(value);
      return true;
    }));
    EXPECT_THAT(scanned, ElementsAre(secret_));
  }
  EXPECT_FALSE(AnyFileContains(data(), secret_));
  EXPECT_EQ(fs::status(key_file_).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(Secrets, CannotBeMovedToAnotherTenantAndDamageStopsNoStart) {
  Put(*Must(Start()), "forge/shop/", secret_);
  Put(*stored_, "forge/thief/", Must(stored_->Get("forge/shop/")));
  const auto store = Must(Start());
  EXPECT_NE(Must(store->Get("forge/thief/")), secret_);
  EXPECT_EQ(Must(store->Get("forge/shop/")), secret_);
}

TEST_F(Secrets, AMigrationLeavesNoneInTheClearWhereverRocksDbHadThem) {
  BeOfFormatOne();
  const std::vector<std::string> secrets = {NewSecret(), NewSecret(), NewSecret(), secret_};
  Put(*stored_, "forge/shop/", secrets[0]);
  Put(*stored_, "receiver/shop/removed", secrets[1]);
  Must(stored_->Compact(""));
  Put(*stored_, "forge/shop/", secrets[2]);
  Put(*stored_, "receiver/shop/removed", std::nullopt);
  Reopen();
  Put(*stored_, "evidence-key/shop/", secret_);
  for (const std::string& secret : secrets) ASSERT_TRUE(AnyFileContains(data(), secret));

  const auto store = Must(Start());
  EXPECT_EQ(Must(store->Get("forge/shop/")), secrets[2]);
  EXPECT_EQ(Must(store->Get("evidence-key/shop/")), secret_);
  stored_.reset();
  for (const std::string& secret : secrets) EXPECT_FALSE(AnyFileContains(data(), secret));
}

TEST_F(Secrets, ARotationThatWasCutShortIsFinishedAtTheNextStart) {
  Put(*Must(Start()), "forge/shop/", secret_);
  const std::string under_old_key = Must(stored_->Get("forge/shop/")).value_or("").substr(20);
  Reopen();
  const Keyring both = Must(Keyring::AddKey(key_file_));
  StoreThatCannotCompact dying(*stored_);
  ASSERT_FALSE(EncryptWithFirstKey(dying, both).ok());
  EXPECT_THAT(Must(KeysNeededBy(*stored_)), ElementsAre(both.ids().at(0)));
  ASSERT_TRUE(AnyFileContains(data(), under_old_key));

  Must(WriteFile(key_file_, FirstLine(Must(ReadFile(key_file_)))));
  EXPECT_EQ(Must(Must(Start())->Get("forge/shop/")), secret_);
  stored_.reset();
  EXPECT_FALSE(AnyFileContains(data(), under_old_key));
}

TEST_F(Secrets, AMissingOrWrongKeyIsRefusedAndCostsNothing) {
  Put(*Must(Start()), "forge/shop/", secret_);
  const std::string id = Must(Keyring::Load(key_file_)).ids().at(0);
  const fs::path moved = data() / "moved.key";
  fs::rename(key_file_, moved);
  EXPECT_TRUE(IsBadInput(Start().status(), id));
  EXPECT_FALSE(Exists(key_file_));

  Must(Keyring::AddKey(key_file_));
  EXPECT_TRUE(IsBadInput(Start().status(), id));
  for (const char* text : {"", "abc\n"}) {
    Must(WriteFile(key_file_, text));
    EXPECT_TRUE(IsBadInput(Start().status(), "encryption key"));
  }
  EXPECT_EQ(Must(Must(Start(moved))->Get("forge/shop/")), secret_);
}

TEST_F(Secrets, ANamedKeyFileIsNeverMade) {
  EXPECT_TRUE(IsBadInput(Start(data() / "named.key").status(), "named.key"));
}

}  // namespace
}  // namespace faultline::coordinator
