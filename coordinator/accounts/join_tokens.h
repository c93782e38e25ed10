// Join tokens, and the runners that they admit.
#pragma once

#include <string>

#include "coordinator/core/batch.h"
#include "coordinator/core/caller.h"

namespace faultline::coordinator {

// Whether any number of runners may join with it.
inline bool IsReusable(const v1::Token& join_token) {
  return !join_token.has_expire_time();
}

// Whether `maker`, as `tenant/user`, has the role that a join token of this owner takes.
absl::StatusOr<bool> MayOwnJoinToken(const Reader& store, const std::string& maker,
                                     const std::string& owner);

// After a user of the caller's tenant has been removed or given another role: revokes the join
// tokens that they made and could no longer make. `before` is the user as they were.
absl::Status RevokeJoinTokensOf(Batch& batch, const Caller& caller, const v1::User& before);

absl::StatusOr<v1::Token> CreateJoinToken(const Caller& caller,
                                          const v1::CreateJoinTokenRequest& request, Batch& batch);
absl::StatusOr<v1::JoinResponse> Join(const Caller& caller, const v1::JoinRequest& request,
                                      Batch& batch);

}  // namespace faultline::coordinator
