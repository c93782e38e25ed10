// Writing git's index from an earlier one. libgit2 would parse and encode every entry again, which
// takes longer than a short test does.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "absl/time/time.h"
#include "runner/git/trees.h"
#include "runner/overlay/folder_stack.h"

namespace faultline::git {

struct IndexEntry {
  Entry entry;
  // Of the file on disk. While they match, git takes the file for unchanged without reading it.
  uint64_t size = 0;
  absl::Time time;
};

// By path. None removes the entry.
using IndexUpdates = std::map<std::string, std::optional<IndexEntry>>;

// Writes into `git_folder` the index of `beneath` with the updates made. `beneath` is empty, or the
// git folders of earlier calls. The index is never split, as libgit2 could not read it.
absl::Status WriteIndex(const runner::FolderStack& beneath, const IndexUpdates& updates,
                        const fs::path& git_folder);

}  // namespace faultline::git
