// Migrates hand-built records of format 1. tests/release migrates a whole store of that format.

#include "coordinator/migrations/migrations.h"

#include "coordinator/core/repository_name.h"
#include "coordinator/forge/connection.h"
#include "coordinator/forge/keys.h"
#include "coordinator/memory/checks.h"
#include "coordinator/memory/incidents.h"
#include "coordinator/memory/records.h"
#include "coordinator/startup/format.h"
#include "tests/coordinator/support/rig.h"

namespace faultline::coordinator {
namespace {

using testing::Must;
using testing::Parse;

class Migration : public ::testing::Test {
 protected:
  Migration() {
    Put<store::v1::Meta>(keys::kMeta, "format_version: 1");
    Put<v1::Tenant>(keys::Tenant("shop"), "name: 'shop' state: STATE_ACTIVE");
  }

  void PutBytes(const std::string& key, const std::string& value) {
    Must(store_.Commit({{key, value}}, Durability::kSynced));
  }

  template <typename Record>
  void Put(const std::string& key, const std::string& text) {
    PutBytes(key, Parse<Record>(text).SerializeAsString());
  }

  template <typename Record>
  Record Get(const std::string& key) {
    return Must(RequireRecord<Record>(store_, key, key));
  }

  // Migrates twice, as happens after a crash just before the migration's last commit.
  void Upgrade() {
    const std::string unfinished = Must(EnsureFormat(store_, 0)).SerializeAsString();
    Must(Migrate(store_));
    const auto records = store_.records();
    PutBytes(keys::kMeta, unfinished);
    Must(Migrate(store_));
    EXPECT_EQ(store_.records(), records);
    EXPECT_EQ(Get<store::v1::Meta>(keys::kMeta).migrating_from(), 0);
  }

  void PutMemory(const std::string& name, const std::string& url, const std::string& id) {
    Put<v1::KnownRepository>(keys::Repository("shop", name),
                             fmt::format("name: '{}' url: '{}' tests: 1", name, url));
    const std::string of = fmt::format("repository: '{}' ", name);
    Put<v1::Incident>(keys::Incident("shop", id), of + "fix { revision: '" + commit_ + "' }");
    PutBytes(keys::IncidentOfFix("shop", name, commit_), id);
    Put<v1::MemoryTest>(keys::Test("shop", id), of + "test { id: '" + id + "' }");
    PutBytes(keys::TestOf("shop", name, id), id);
    PutBytes(keys::TestsChanged("shop", name), "7");
    Put<v1::Checks>(keys::Checks("shop", name, commit_),
                    of + "commit: '" + commit_ + "' guard { verdict: VERDICT_RECUR }");
    Put<store::v1::ProposalRecord>(keys::Proposal("shop", name, id), "test_id: '" + id + "'");
  }

  const std::string commit_ = std::string(40, 'a');
  testing::MemoryStore store_;
};

TEST_F(Migration, AMemoryIsFoundByTheAddressThatItWasClonedFrom) {
  const std::map<std::string, std::string> urls = {{"1", "/srv/MyShop"},
                                                   {"2", "https://host:8443/acme/app.git"},
                                                   {"3", "https://other/acme/app.git"}};
  PutMemory("/srv/myshop", urls.at("1"), "1");
  PutMemory("host/acme/app", urls.at("2"), "2");
  PutMemory("other/acme/app", urls.at("3"), "3");
  Put<ForgeRecord>(keys::Forge("shop"), "connection { clone_root: 'host' } token: 't'");
  PutBytes(keys::Incident("shop", "4"), "\xff\xff");
  Upgrade();

  for (const auto& [id, url] : urls) {
    SCOPED_TRACE(url);
    const v1::KnownRepository repository = Must(RequireRepository(store_, "shop", url));
    const std::string& name = repository.name();
    EXPECT_EQ(Must(TestsOf(store_, "shop", repository)).at(0).repository(), name);
    EXPECT_EQ(
        Must(IncidentOfFix(store_, "shop", name, commit_)).value_or(v1::Incident()).repository(),
        name);
    EXPECT_EQ(Must(ReadChecks(store_, "shop", url, commit_)).guard().verdict(), v1::VERDICT_RECUR);
    EXPECT_TRUE(store_.records().contains(keys::TestsChanged("shop", name)));
    EXPECT_TRUE(store_.records().contains(keys::Proposal("shop", name, id)));
  }
  EXPECT_TRUE(absl::IsNotFound(RequireRepository(store_, "shop", "/srv/myshop").status()));
  EXPECT_TRUE(
      absl::IsNotFound(RequireRepository(store_, "shop", "https://host/acme/app").status()));
  EXPECT_THAT(Must(ListCoveredRepositories(store_, "shop",
                                           Get<ForgeRecord>(keys::Forge("shop")).connection())),
              testing::ElementsAre("host:8443/acme/app"));
}

TEST_F(Migration, APinStillCoversTheAddressThatItWasMadeFrom) {
  Put<v1::Tenant>(keys::Tenant("shop"), "pinned_repositories: ['[fd00:0::1]/app', '/srv/git']");
  Upgrade();
  const auto tenant = Get<v1::Tenant>(keys::Tenant("shop"));
  EXPECT_TRUE(IsPinned(tenant, "https://[fd00:0::1]/app.git"));
  EXPECT_TRUE(IsPinned(tenant, "/srv/git/app"));
}

TEST_F(Migration, JoinTokensGetTheirHistoryFromTheAuditLog) {
  uint64_t events = 0;
  const auto audit = [&](const std::string& actor, const std::string& action) {
    Put<v1::AuditEvent>(keys::AuditEvent("shop", ++events),
                        fmt::format("actor: '{}' action: '{}'", actor, action));
  };
  const auto make = [&](const std::string& id, const std::string& maker, const std::string& role,
                        const std::string& more = "") {
    Put<v1::User>(keys::User("shop", maker), "role: ROLE_" + role);
    Put<store::v1::TokenRecord>(keys::Token("shop", id),
                                fmt::format("token {{ id: '{}' enrolment {{}} {} }}", id, more));
    audit("shop/" + maker, "created join token " + id + " for the self-hosted pool default");
    audit("token/" + id, "added runner r-" + id);
  };
  make("pool", "lead", "ADMIN");
  make("single", "lead", "ADMIN", "expire_time { seconds: 1 }");
  make("demoted", "bob", "MEMBER");
  make("namesake", "ann", "ADMIN");
  audit("shop/lead", "removed ann");
  Upgrade();

  const auto token = [this](const std::string& id) {
    return Get<store::v1::TokenRecord>(keys::Token("shop", id)).token();
  };
  EXPECT_EQ(token("pool").creator(), "shop/lead");
  EXPECT_EQ(token("pool").spent_by(), "");
  EXPECT_FALSE(token("pool").revoked());
  EXPECT_EQ(token("single").spent_by(), "r-single");
  EXPECT_TRUE(token("demoted").revoked());
  EXPECT_TRUE(token("namesake").revoked());
}

}  // namespace
}  // namespace faultline::coordinator
