// The small file that git holds in place of content that is kept in Git LFS.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "runner/git/trees.h"

namespace faultline::git {

struct LfsPointer {
  // Whether this is a regular file with the very content. Reads it whole.
  bool Matches(const fs::path& file) const;

  // The SHA-256 of the content, in hex.
  std::string oid;
  uint64_t size = 0;
};

// Nothing if the entry is not a pointer.
absl::StatusOr<std::optional<LfsPointer>> ReadLfsPointer(const Repository& repository,
                                                         const Entry& entry);

}  // namespace faultline::git
