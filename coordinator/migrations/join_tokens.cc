#include <map>
#include <string>

#include "common/text.h"
#include "coordinator/accounts/join_tokens.h"
#include "coordinator/loop/commit.h"
#include "coordinator/migrations/steps.h"
#include "coordinator/store/keys.h"
#include "faultline/store/v1/records.pb.h"

namespace faultline::coordinator {
namespace {

// Join tokens (with which new runners register), by their key in the store.
using JoinTokens = std::map<std::string, store::v1::TokenRecord>;

// Updates the tokens from one event of `tenant`'s audit log. Version 1 of the store's format
// recorded who made and who used a token only in the events' text, whose wording is therefore
// fixed.
void ApplyAuditEvent(const std::string& tenant, const v1::AuditEvent& event, JoinTokens& tokens) {
  const std::string& action = event.action();
  const std::vector<std::string_view> words = Split(action, ' ');
  const auto find = [&](std::string_view id) -> v1::Token* {
    auto found = tokens.find(keys::Token(tenant, id));
    if (found == tokens.end()) found = tokens.find(keys::Token(kHostedOwner, id));
    return found == tokens.end() ? nullptr : found->second.mutable_token();
  };

  if (action.starts_with("created join token ")) {
    if (v1::Token* token = find(words[3])) token->set_creator(event.actor());
  } else if (action.starts_with("added runner ")) {
    // The actor of this event is the join token, and its name ends with the token's id.
    v1::Token* token = find(Split(event.actor(), '/').back());
    if (token != nullptr && !IsReusable(*token)) token->set_spent_by(std::string(words[2]));
  } else if (words.size() == 2 && words[0] == "removed") {
    // Revoke the removed user's tokens now, because a later user may reuse the name.
    const std::string user = fmt::format("{}/{}", tenant, words[1]);
    for (auto& [key, record] : tokens) {
      const bool earlier = FromProto(record.token().create_time()) <= FromProto(event.time());
      if (earlier && record.token().creator() == user) record.mutable_token()->set_revoked(true);
    }
  }
}

}  // namespace

absl::Status RecordJoinTokenHistory(Store& store) {
  JoinTokens tokens;
  const auto collect = [&tokens](std::string_view key, const store::v1::TokenRecord& record) {
    if (record.token().has_enrolment()) tokens.emplace(key, record);
  };
  RETURN_IF_ERROR(VisitIntactRecords<store::v1::TokenRecord>(store, keys::kAllTokens, collect));
  if (tokens.empty()) return absl::OkStatus();

  const auto apply = [&tokens](std::string_view key, const v1::AuditEvent& event) {
    ApplyAuditEvent(keys::TenantIn(key), event, tokens);
  };
  RETURN_IF_ERROR(VisitIntactRecords<v1::AuditEvent>(store, "audit/", apply));

  Writes writes;
  for (auto& [key, record] : tokens) {
    const absl::StatusOr<bool> entitled =
        MayOwnJoinToken(store, record.token().creator(), keys::TenantIn(key));
    if (absl::IsDataLoss(entitled.status())) continue;
    RETURN_IF_ERROR(entitled.status());
    if (!*entitled) record.mutable_token()->set_revoked(true);
    writes.emplace(key, record.SerializeAsString());
  }
  return CommitWrites(store, writes);
}

}  // namespace faultline::coordinator
