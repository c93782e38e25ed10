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

// Returns the prefixes of allowed repositories that the runner reports to the coordinator: each
// --allow-repo prefix as given and, for a local folder, also its path with symlinks resolved.
std::vector<std::string> DeclaredPrefixes(const SourceOptions& options);

// Parses an --allow-repo prefix, with `{tenant}` replaced by the tenant's name.
absl::StatusOr<git::Address> AllowedPrefix(const std::string& prefix, const std::string& tenant);

// Returns OK if this runner may read the address for this tenant's jobs. Otherwise returns an
// InvalidArgument error that is marked so that the task goes to another runner.
absl::Status RequireAllowed(const git::Address& address, const SourceOptions& options,
                            const std::string& tenant);

}  // namespace faultline::runner
