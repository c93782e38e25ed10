// Describes the mounts of a sandbox.
#pragma once

#include <string>
#include <vector>

#include "common/files.h"

namespace faultline::runner {

// One mount. `outside` is a path on the host, and `inside` is a path in the sandbox.
struct Mount {
  static Mount ReadOnly(fs::path outside, fs::path inside);
  // Writes go to `outside`, which must be in the run's scratch folder.
  static Mount Writable(fs::path outside, fs::path inside);
  // Mounts the folders `layers` merged into one, the last on top, without modifying them. Writes go
  // to the folder `changes`, which is created in the run's scratch folder. On a host with
  // overlayfs, `changes` ends up holding only the changed files. On other hosts it holds a complete
  // modified copy.
  static Mount Layered(std::vector<fs::path> layers, fs::path changes, fs::path inside);
  // Mounts a writable empty folder, which hides what another mount has at that path.
  static Mount EmptyFolder(fs::path inside);
  // Mounts a read-only file, which replaces what another mount has at that path.
  static Mount File(std::string content, fs::path inside);
  static Mount Link(fs::path target, fs::path inside);

  enum class Kind { kReadOnly, kWritable, kLayered, kEmptyFolder, kFile, kLink };

  Kind kind;
  fs::path inside;
  fs::path outside;
  std::vector<fs::path> layers;
  std::string content;
};

// Returns whether `path` is `folder` or lies beneath it. Compares the text only, and resolves no
// symlink.
bool IsWithin(const fs::path& path, const fs::path& folder);

}  // namespace faultline::runner
