// Records which paths of one folder (the observed folder) a sandbox command read, listed, or looked
// for and did not find.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "runner/sandbox/shim/path_resolver.h"
#include "runner/sandbox/shim/trace_budget.h"
#include "runner/trace/trace.h"

namespace faultline::shim {

// Adds the paths within one folder to a trace (the record of what a command used), until the trace
// reaches the size limit that `budget` tracks.
class PathLog {
 public:
  // Paths are added to `trace`, which must outlive this object.
  PathLog(const std::string& folder, runner::Trace& trace, TraceBudget& budget);

  // Records any use of the path, even a stat, and of the symlinks that led to it. A path that does
  // not exist is recorded as looked for (`sought`) instead.
  void RecordRead(const ResolvedPath& resolved);
  // Records the path as both opened and read.
  void RecordOpened(const ResolvedPath& resolved);

  // `folder` must contain no symlink.
  void RecordListed(const std::string& folder);

  // Records that a path was renamed. It and everything beneath it count as opened, since they can
  // now be read under other names.
  void RecordRenamed(const ResolvedPath& resolved);

 private:
  // Returns the path relative to the observed folder, "." for the folder itself, or nullopt for a
  // path outside it.
  std::optional<std::string> Relative(const std::string& path) const;
  void Add(const std::string& path, std::set<std::string>& paths);

  std::string folder_;
  runner::Trace& trace_;
  TraceBudget& budget_;
};

}  // namespace faultline::shim
