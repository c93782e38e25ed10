// The file system of a sandbox.
#pragma once

#include <string>
#include <vector>

#include "common/files.h"

namespace faultline::runner {

struct Mount {
  static Mount ReadOnly(fs::path outside, fs::path inside);
  // Writes are kept in `outside`, which must lie in the run's scratch folder.
  static Mount Writable(fs::path outside, fs::path inside);
  // The folders of `layers` merged, the last on top, and never changed. `changes` is created in the
  // run's scratch folder. It ends up with the changes alone where there are overlays, and else with
  // the whole changed copy.
  static Mount Layered(std::vector<fs::path> layers, fs::path changes, fs::path inside);
  // Writable. Also hides what another mount has there.
  static Mount EmptyFolder(fs::path inside);
  // Read-only. Also replaces what another mount has there.
  static Mount File(std::string content, fs::path inside);
  static Mount Link(fs::path target, fs::path inside);

  enum class Kind { kReadOnly, kWritable, kLayered, kEmptyFolder, kFile, kLink };

  Kind kind;
  fs::path inside;
  fs::path outside;
  std::vector<fs::path> layers;
  std::string content;
};

// Whether `path` is `folder` or lies beneath it, going by the names alone.
bool IsWithin(const fs::path& path, const fs::path& folder);

}  // namespace faultline::runner
