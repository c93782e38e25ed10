// Decides which repositories a runner may read.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runner/git/address.h"
#include "runner/source/source_manager.h"

namespace faultline::runner {

// Returns an --allow-repo prefix, made absolute if it is a relative path.
std::string AbsolutePrefix(const std::string& prefix);

// Returns the prefixes for RunnerProfile.repositories: each prefix as given, and the real path of
// each folder.
std::vector<std::string> DeclaredPrefixes(const SourceOptions& options);

// Parses an --allow-repo prefix, with `{tenant}` replaced by the tenant's name.
absl::StatusOr<git::Address> AllowedPrefix(const std::string& prefix, const std::string& tenant);

// Returns an InvalidArgument error that sends the task to another runner, unless this tenant's jobs
// may read the address.
absl::Status RequireAllowed(const git::Address& address, const SourceOptions& options,
                            const std::string& tenant);

}  // namespace faultline::runner
