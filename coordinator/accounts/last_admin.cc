#include "coordinator/accounts/last_admin.h"

#include "coordinator/accounts/names.h"
#include "coordinator/accounts/tokens.h"
#include "coordinator/store/records.h"

namespace faultline::coordinator {

absl::Status CheckNotLastAdmin(const Batch& batch, const std::string& tenant, v1::Role role,
                               const std::function<bool(const v1::Token&)>& is_lost) {
  if (role < v1::ROLE_ADMIN) return absl::OkStatus();
  bool another = false;
  const auto look = [&](std::string_view /*key*/,
                        const store::v1::TokenRecord& record) -> absl::StatusOr<bool> {
    const v1::Token& token = record.token();
    if (!token.has_user() || !IsValid(token, batch.now().wall) || is_lost(token)) return true;
    ASSIGN_OR_RETURN(const auto user, GetRecord<v1::User>(batch, keys::User(tenant, token.user())));
    another = user && user->role() >= role;
    return !another;
  };
  RETURN_IF_ERROR(
      ScanRecords<store::v1::TokenRecord>(batch, {.prefix = keys::Token(tenant)}, look));
  if (another) return absl::OkStatus();
  return Error(absl::StatusCode::kFailedPrecondition,
               "that would leave the tenant {} without an {} who has a valid token; make another "
               "first, or force the change",
               tenant, RoleName(role));
}

}  // namespace faultline::coordinator
