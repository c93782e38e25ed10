// Bearer tokens: `flt.TENANT.SECRET`. The store holds only their hashes.
#pragma once

#include <string>
#include <string_view>

#include "common/files.h"
#include "coordinator/store/store.h"
#include "faultline/store/v1/records.pb.h"

namespace faultline::coordinator {

using store::v1::TokenRecord;

inline constexpr std::string_view kDefaultTenant = "default";

struct Caller {
  std::string tenant;
  TokenRecord::Role role;
};

// The token is on disk when this returns.
absl::StatusOr<std::string> IssueToken(Store& store, const Caller& holder);

// Unauthenticated for a token that was never issued.
absl::StatusOr<Caller> Authenticate(const Reader& reader, std::string_view token);

// Writes a new admin token for the default tenant to `file`, unless that exists.
absl::Status EnsureAdminToken(Store& store, const fs::path& file);

}  // namespace faultline::coordinator
