// Users, as AccountService specifies them.
#pragma once

#include "coordinator/core/core.h"

namespace faultline::coordinator {

absl::StatusOr<v1::User> SetUser(const Caller& caller, const v1::SetUserRequest& request,
                                 Turn& turn);
absl::StatusOr<v1::User> DeleteUser(const Caller& caller, const v1::DeleteUserRequest& request,
                                    Turn& turn);
absl::StatusOr<v1::ListUsersResponse> ListUsers(const Caller& caller,
                                                const v1::ListUsersRequest& request,
                                                const Reader& store);

}  // namespace faultline::coordinator
