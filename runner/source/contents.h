// Reads files from git, and treats a missing file as empty.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runner/git/trees.h"

namespace faultline::runner {

// Returns an empty string for a missing entry, a link or a submodule.
absl::StatusOr<std::string> ContentOf(const git::Repository& repository,
                                      const std::optional<git::Entry>& entry);

absl::StatusOr<std::string> ContentAt(const git::Repository& repository, const git::Id& tree,
                                      std::string_view path);

}  // namespace faultline::runner
