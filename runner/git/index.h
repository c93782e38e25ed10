// Writes git's index by inserting updates into the bytes of an earlier index.
//
// Every mutant and every commit that a bisection tests needs an index of its own. libgit2 can only
// parse and encode a whole index, and cannot read a split one. For 50,000 files libgit2 1.5 took 54
// ms, where copying and hashing the same bytes took 6 ms. Using libgit2 would make a mutant's tree
// several times slower than docs/performance.md states.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "absl/time/time.h"
#include "runner/git/trees.h"
#include "runner/overlay/folder_stack.h"

namespace faultline::git {

// One file of the index.
struct IndexEntry {
  Entry entry;
  // The size and modification time of the file on disk. While both match, git assumes that the file
  // is unchanged.
  uint64_t size = 0;
  absl::Time time;
};

// Maps each path to its new entry, or to nullopt to remove the entry.
using IndexUpdates = std::map<std::string, std::optional<IndexEntry>>;

// Reads the earlier index from `beneath`, applies the updates, and writes the result into
// `git_folder`. `beneath` holds the git folders that earlier calls wrote, stacked like the layers
// of an overlay. If it has none, the index starts with no entries. The result is never a split
// index (one stored as two files), since libgit2 could not read that.
absl::Status WriteIndex(const runner::FolderStack& beneath, const IndexUpdates& updates,
                        const fs::path& git_folder);

}  // namespace faultline::git
