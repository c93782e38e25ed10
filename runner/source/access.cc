#include "runner/source/access.h"

#include <algorithm>

#include "absl/strings/str_replace.h"

namespace faultline::runner {

absl::StatusOr<git::Address> AllowedPrefix(const std::string& prefix, const std::string& tenant) {
  return git::Address::Parse(absl::StrReplaceAll(prefix, {{"{tenant}", tenant}}));
}

absl::Status RequireAllowed(const git::Address& address, const SourceOptions& options,
                            const std::string& tenant) {
  if (options.dangerously_allow_any_repository) return absl::OkStatus();
  if (options.hosted && address.kind == git::Address::Kind::kSsh) {
    return BadInput("This runner is hosted, and has no SSH key for {}. Give an HTTPS address.",
                    address.text);
  }
  const auto contains_it = [&](const std::string& outer) {
    const absl::StatusOr<git::Address> parsed = AllowedPrefix(outer, tenant);
    return parsed.ok() && address.IsWithin(*parsed);
  };
  // The cache holds every tenant's code, so it is off limits even within an allowed folder.
  if (std::ranges::any_of(options.allowed_repositories, contains_it) &&
      !contains_it(options.cache_folder) && !contains_it(options.private_folder)) {
    return absl::OkStatus();
  }
  return BadInput("This runner may not read {}. Its operator can allow that with --allow-repo.",
                  address.text);
}

}  // namespace faultline::runner
