// Records the paths of the observed folder that were read, listed or sought in vain.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "runner/sandbox/shim/path_resolver.h"
#include "runner/sandbox/shim/trace_budget.h"
#include "runner/trace/trace.h"

namespace faultline::shim {

class PathLog {
 public:
  // Writes to `trace`.
  PathLog(const std::string& folder, runner::Trace& trace, TraceBudget& budget);

  void RecordRead(const ResolvedPath& resolved);
  // Counts as read too.
  void RecordOpened(const ResolvedPath& resolved);

  // `folder` has no links in it.
  void RecordListed(const std::string& folder);

  // What is beneath a renamed folder can be read under other names from now on, so it counts as
  // opened.
  void RecordRenamed(const ResolvedPath& resolved);

 private:
  // Nothing for a path outside the folder, and "." for the folder itself.
  std::optional<std::string> Relative(const std::string& path) const;
  void Add(const std::string& path, std::set<std::string>& paths);

  std::string folder_;
  runner::Trace& trace_;
  TraceBudget& budget_;
};

}  // namespace faultline::shim
