// Reads Git LFS pointers, the small files that git stores in place of large content.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "runner/git/trees.h"

namespace faultline::git {

// Identifies the content of one Git LFS file.
struct LfsPointer {
  // Returns whether `file` has the pointer's size and SHA-256. Reads the whole file.
  bool Matches(const fs::path& file) const;

  // The SHA-256 of the content, in hex.
  std::string oid;
  uint64_t size = 0;
};

// Returns nullopt if the entry is not a pointer.
absl::StatusOr<std::optional<LfsPointer>> ReadLfsPointer(const Repository& repository,
                                                         const Entry& entry);

}  // namespace faultline::git
