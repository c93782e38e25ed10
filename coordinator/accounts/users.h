// The AccountService methods for users.
#pragma once

#include "coordinator/core/batch.h"
#include "coordinator/core/caller.h"

namespace faultline::coordinator {

absl::StatusOr<v1::User> SetUser(const Caller& caller, const v1::SetUserRequest& request,
                                 Batch& batch);
absl::StatusOr<v1::User> DeleteUser(const Caller& caller, const v1::DeleteUserRequest& request,
                                    Batch& batch);
absl::StatusOr<v1::ListUsersResponse> ListUsers(const Caller& caller,
                                                const v1::ListUsersRequest& request,
                                                const Reader& store);

}  // namespace faultline::coordinator
