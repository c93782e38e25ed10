#include "coordinator/startup/bootstrap.h"

#include <fmt/core.h>

#include <optional>
#include <string>

#include "common/ids.h"
#include "coordinator/accounts/audit.h"
#include "coordinator/accounts/embedded_caller.h"
#include "coordinator/accounts/tokens.h"
#include "coordinator/loop/commit.h"

namespace faultline::coordinator {

absl::Status EnsureAdminToken(Store& store, const fs::path& file) {
  if (Exists(file)) return absl::OkStatus();

  v1::Token token;
  RETURN_IF_ERROR(CommitChange(store, [&token](Batch& batch) {
    v1::User admin;
    admin.set_name("admin");
    admin.set_role(v1::ROLE_OPERATOR);
    batch.Put(keys::User(kDefaultTenant, admin.name()), admin);

    const Caller caller = {.name = "coordinator", .entropy = RandomHex(kEntropyBytes)};
    token.set_user(admin.name());
    token = IssueToken(batch, caller, kDefaultTenant, token, absl::Hours(365 * 24));
    return Audit(batch, kDefaultTenant, caller,
                 fmt::format("created token {} for {}", token.id(), admin.name()));
  }));
  return WriteFileDurably(file, token.secret() + "\n", 0600);
}

absl::Status EnsureEmbeddedRunner(Store& store) {
  return CommitChange(store, [](Batch& batch) {
    const std::string key = keys::Runner(kDefaultTenant, kEmbedded);
    ASSIGN_OR_RETURN(const std::optional<std::string> stored, batch.Get(key));
    if (stored) return absl::OkStatus();

    v1::Runner runner;
    runner.set_id(kEmbedded);
    runner.set_state(v1::Runner::STATE_READY);
    runner.mutable_enrolment()->set_pool(kEmbedded);
    // Losing this record is harmless, because the next start writes it again.
    batch.Put(key, runner.SerializeAsString(), Durability::kUnsynced);
    return absl::OkStatus();
  });
}

}  // namespace faultline::coordinator
