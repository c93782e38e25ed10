// Normalizes repository addresses to the names that identify repositories in the store.
#pragma once

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "faultline/v1/account_service.pb.h"

namespace faultline::coordinator {

// Returns InvalidArgument unless the text is a repository's address or name. The error does not
// quote the text, which may hold a password.
absl::Status CheckAddressOrName(std::string_view text);

// Returns a name that is equal for all addresses of one repository, and differs between
// repositories. For a remote it is `host[:port]/path`, in lower case, without `.git` and without
// the scheme's default port. For a local path it keeps the case. A name maps to itself.
std::string CanonicalRepository(std::string_view url);

// Like CanonicalRepository, but always without the port and `.git` and in lower case, so two
// repositories may share a result. The names in version 1 of the store's format have this form. So
// do the entries of Tenant.pinned_repositories, the repositories whose jobs may run only on the
// tenant's own runners.
std::string LooseRepositoryName(std::string_view url);

// Returns whether an entry of Tenant.pinned_repositories names the repository or a prefix of its
// path.
bool IsPinned(const v1::Tenant& tenant, std::string_view url);

}  // namespace faultline::coordinator
