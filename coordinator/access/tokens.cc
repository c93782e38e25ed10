#include "coordinator/access/tokens.h"

#include "common/clock.h"
#include "common/ids.h"
#include "coordinator/store/keys.h"
#include "coordinator/store/records.h"

namespace faultline::coordinator {

absl::StatusOr<std::string> IssueToken(Store& store, const Caller& holder) {
  std::string token = fmt::format("flt.{}.{}", holder.tenant, RandomHex(32));
  TokenRecord record;
  record.set_role(holder.role);
  *record.mutable_create_time() = ToProto(Now().wall);
  RETURN_IF_ERROR(
      store.Commit({{keys::Token(holder.tenant, Sha256(token)), record.SerializeAsString()}},
                   Durability::kSynced));
  return token;
}

absl::StatusOr<Caller> Authenticate(const Reader& reader, std::string_view token) {
  const std::vector<std::string_view> parts = Split(token, '.');
  if (parts.size() == 3) {
    ASSIGN_OR_RETURN(const std::optional<TokenRecord> record,
                     GetRecord<TokenRecord>(reader, keys::Token(parts[1], Sha256(token))));
    if (record) return Caller{std::string(parts[1]), record->role()};
  }
  return absl::UnauthenticatedError("the coordinator does not know this token");
}

absl::Status EnsureAdminToken(Store& store, const fs::path& file) {
  if (Exists(file)) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::string token,
                   IssueToken(store, {std::string(kDefaultTenant), TokenRecord::ROLE_ADMIN}));
  return WriteFileDurably(file, token + "\n", 0600);
}

}  // namespace faultline::coordinator
