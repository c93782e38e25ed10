// Tokens: `flt.OWNER.ID.SECRET`. The store holds only their hashes.
#pragma once

#include <string>
#include <vector>

#include "coordinator/core/batch.h"
#include "coordinator/core/caller.h"

namespace faultline::coordinator {

// Stores a token for `token`'s holder, and returns it with its secret. An infinite lifetime sets no
// expiry. It uses up the caller's entropy.
v1::Token IssueToken(Batch& batch, const Caller& caller, const std::string& owner, v1::Token token,
                     absl::Duration lifetime);

// `asked` if it is set and at most a year.
absl::StatusOr<absl::Duration> LifetimeOr(const google::protobuf::Duration* asked,
                                          absl::Duration otherwise);

// Neither revoked nor expired.
bool IsValid(const v1::Token& token, absl::Time now);

absl::Status RevokeTokensOf(Batch& batch, const std::string& tenant, const std::string& user);

// Whose tokens and runners the caller may see: its tenant's, and for an operator the hosted ones.
std::vector<std::string> OwnersFor(const Caller& caller);

// Whose a runner or a join token with this enrolment is.
const std::string& OwnerOf(const v1::Enrolment& enrolment, const Caller& caller);

absl::StatusOr<v1::Token> CreateToken(const Caller& caller, const v1::CreateTokenRequest& request,
                                      Batch& batch);
absl::StatusOr<v1::Token> RevokeToken(const Caller& caller, const v1::RevokeTokenRequest& request,
                                      Batch& batch);
absl::StatusOr<v1::ListTokensResponse> ListTokens(const Caller& caller,
                                                  const v1::ListTokensRequest& request,
                                                  const Reader& store);

}  // namespace faultline::coordinator
