// Join tokens, which a new runner presents to register itself and get its own credential.
#pragma once

#include <string>

#include "coordinator/core/batch.h"
#include "coordinator/core/caller.h"
#include "faultline/v1/fleet_service.pb.h"
#include "faultline/v1/runner_service.pb.h"

namespace faultline::coordinator {

// True if any number of runners may join with the token.
inline bool IsReusable(const v1::Token& join_token) {
  return !join_token.has_expire_time();
}

// True if the user `maker`, written as `tenant/user`, may create join tokens for `owner`, which is
// a tenant or kHostedOwner (the owner of the runners that all tenants share).
absl::StatusOr<bool> MayOwnJoinToken(const Reader& store, const std::string& maker,
                                     const std::string& owner);

// Revokes the join tokens that a user made and is no longer allowed to make. Call it after removing
// or demoting a user of the caller's tenant. `before` is the user's record before that change.
absl::Status RevokeJoinTokensOf(Batch& batch, const Caller& caller, const v1::User& before);

absl::StatusOr<v1::Token> CreateJoinToken(const Caller& caller,
                                          const v1::CreateJoinTokenRequest& request, Batch& batch);
absl::StatusOr<v1::JoinResponse> Join(const Caller& caller, const v1::JoinRequest& request,
                                      Batch& batch);

}  // namespace faultline::coordinator
