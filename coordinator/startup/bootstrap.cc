#include "coordinator/startup/bootstrap.h"

#include "common/ids.h"
#include "coordinator/accounts/audit.h"
#include "coordinator/accounts/tokens.h"

namespace faultline::coordinator {
namespace {

constexpr const char* kEmbedded = "embedded";

}  // namespace

absl::Status EnsureAdminToken(Store& store, const fs::path& file) {
  if (Exists(file)) return absl::OkStatus();
  const Caller caller = {.name = "coordinator", .entropy = RandomHex(kEntropyBytes)};
  Batch batch(store, Now());

  v1::User admin;
  admin.set_name("admin");
  admin.set_role(v1::ROLE_OPERATOR);
  batch.Put(keys::User(kDefaultTenant, admin.name()), admin);
  v1::Token token;
  token.set_user(admin.name());
  token = IssueToken(batch, caller, kDefaultTenant, token, absl::Hours(365 * 24));
  RETURN_IF_ERROR(Audit(batch, kDefaultTenant, caller,
                        fmt::format("created token {} for {}", token.id(), admin.name())));

  RETURN_IF_ERROR(store.Commit(std::move(batch).Finish().writes, Durability::kSynced));
  return WriteFileDurably(file, token.secret() + "\n", 0600);
}

absl::Status EnsureEmbeddedRunner(Store& store) {
  const std::string key = keys::Runner(kDefaultTenant, kEmbedded);
  ASSIGN_OR_RETURN(const std::optional<std::string> stored, store.Get(key));
  if (stored) return absl::OkStatus();
  v1::Runner runner;
  runner.set_id(kEmbedded);
  runner.set_state(v1::Runner::STATE_READY);
  runner.mutable_enrolment()->set_pool(kEmbedded);
  return store.Commit({{key, runner.SerializeAsString()}}, Durability::kUnsynced);
}

Caller EmbeddedCaller() {
  Caller caller = {.tenant = kDefaultTenant,
                   .name = fmt::format("{}/{}", kDefaultTenant, kEmbedded),
                   .role = v1::ROLE_OPERATOR};
  caller.token.set_runner(kEmbedded);
  return caller;
}

}  // namespace faultline::coordinator
