// Which repositories a runner may read.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runner/git/address.h"
#include "runner/source/source_manager.h"

namespace faultline::runner {

// An --allow-repo prefix, made absolute if it is a relative path.
std::string AbsolutePrefix(const std::string& prefix);

// The prefixes for RunnerProfile.repositories: each as given, and a folder's real path too.
std::vector<std::string> DeclaredPrefixes(const SourceOptions& options);

// An --allow-repo prefix as it applies to this tenant.
absl::StatusOr<git::Address> AllowedPrefix(const std::string& prefix, const std::string& tenant);

// Bad input, which declines the task, unless the operator lets this tenant's jobs read the address.
absl::Status RequireAllowed(const git::Address& address, const SourceOptions& options,
                            const std::string& tenant);

}  // namespace faultline::runner
