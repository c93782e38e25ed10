// Files' contents, for callers to whom a file that is not there is an empty one.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runner/git/trees.h"

namespace faultline::runner {

// Empty for no entry, a link or a submodule.
absl::StatusOr<std::string> ContentOf(const git::Repository& repository,
                                      const std::optional<git::Entry>& entry);

absl::StatusOr<std::string> ContentAt(const git::Repository& repository, const git::Id& tree,
                                      std::string_view path);

}  // namespace faultline::runner
