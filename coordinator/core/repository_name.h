// The names by which the coordinator tells repositories apart.
#pragma once

#include <string>
#include <string_view>

#include "faultline/v1/account_service.pb.h"

namespace faultline::coordinator {

// One name for all addresses of a repository, and another for every other repository. It is
// `host/path` in lower case and without `.git`, with `:port` after the host unless that is the
// scheme's usual one; or a local path as it is spelt. A name is itself such an address.
std::string CanonicalRepository(std::string_view url);

// The same without a port or `.git`, and all in lower case, so distinct repositories may share it.
// Pins have this form, as did the names in format 1 of the store.
std::string LooseRepositoryName(std::string_view url);

bool IsPinned(const v1::Tenant& tenant, std::string_view url);

}  // namespace faultline::coordinator
