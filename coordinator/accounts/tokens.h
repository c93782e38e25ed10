// API tokens, which have the form `flt.OWNER.ID.SECRET`. The store holds only their hashes.
#pragma once

#include <string>
#include <vector>

#include "coordinator/core/batch.h"
#include "coordinator/core/caller.h"

namespace faultline::coordinator {

// Sets the token's id and times, stores it, and returns it with its secret. An infinite lifetime
// means no expiry. The id and secret come from `caller.entropy`, the random digits that are drawn
// once for each API call, so one API call may issue only one token.
v1::Token IssueToken(Batch& batch, const Caller& caller, const std::string& owner, v1::Token token,
                     absl::Duration lifetime);

// Returns `asked`, or `otherwise` if it is null. Returns InvalidArgument unless `asked` is positive
// and at most a year.
absl::StatusOr<absl::Duration> LifetimeOr(const google::protobuf::Duration* asked,
                                          absl::Duration otherwise);

// True if the token is neither revoked nor expired.
bool IsValid(const v1::Token& token, absl::Time now);

absl::Status RevokeTokensOf(Batch& batch, const std::string& tenant, const std::string& user);

// Returns the owners whose tokens and runners the caller may see: its tenant, and for an operator
// also kHostedOwner, which owns the hosted runners (shared by all tenants).
std::vector<std::string> OwnersFor(const Caller& caller);

// Returns the owner of a runner or of a join token (the token with which a new runner registers):
// kHostedOwner if the runner is hosted, or else the caller's tenant.
const std::string& OwnerOf(const v1::Enrolment& enrolment, const Caller& caller);

absl::StatusOr<v1::Token> CreateToken(const Caller& caller, const v1::CreateTokenRequest& request,
                                      Batch& batch);
absl::StatusOr<v1::Token> RevokeToken(const Caller& caller, const v1::RevokeTokenRequest& request,
                                      Batch& batch);
absl::StatusOr<v1::ListTokensResponse> ListTokens(const Caller& caller,
                                                  const v1::ListTokensRequest& request,
                                                  const Reader& store);

}  // namespace faultline::coordinator
