// Modules that an interpreter has compiled, kept by content so that trees can share them.
//
// Runs only read the store, and say what they missed. Before a run that would compile the same
// sources again, a sandbox of its own compiles them instead. That one has no tree, so nothing that
// a commit holds is ever executed where entries are made.
#pragma once

#include <string>

#include "runner/cache/cache.h"
#include "runner/execution/compile_misses.h"
#include "runner/execution/run_environment.h"
#include "runner/tools/tree_view.h"

namespace faultline::runner {

// One run's use of a store.
class CompileCache {
 public:
  // `treeless` has the run's toolchain and dependencies, and `identity` stands for all of those.
  CompileCache(const Cache& cache, CompileMisses& misses, RunEnvironment treeless_environment,
               const std::string& identity);

  // Fills the store if that is worth it, and returns its mount, which lasts as long as this does.
  absl::StatusOr<Mount> Prepare(const TreeView& tree);

  // Notes what the finished run left in its exchange folder.
  void RecordMisses(const fs::path& exchange, const TreeView& tree);

 private:
  CompileTimes TakeCostlyMisses(const TreeView& tree);
  absl::Status Compile(const CompileTimes& modules, const TreeView& tree);
  absl::Status Publish(const fs::path& entries);

  const Cache& cache_;
  CompileMisses& misses_;
  const RunEnvironment environment_;
  // Unique among all tenants.
  const std::string store_name_;
  Cache::Entry store_;
};

}  // namespace faultline::runner
