// A store of compiled modules, such as Python bytecode, keyed by content so that trees can share
// them.
//
// Test runs only read the store, and report their misses: the modules that they had to compile
// themselves. Before a run that would repeat those misses, a separate sandbox compiles the modules
// into the store. That sandbox has no checkout of the tree, so no code from a commit runs with the
// power to write entries.
#pragma once

#include <string>

#include "runner/cache/cache.h"
#include "runner/execution/compile_misses.h"
#include "runner/execution/run_environment.h"
#include "runner/tools/tree_view.h"

namespace faultline::runner {

// One run's handle on a store of compiled modules.
class CompileCache {
 public:
  // `treeless_environment` has the run's toolchain and dependencies but no tree. `identity` is a
  // digest of that toolchain and those dependencies.
  CompileCache(const Cache& cache, CompileMisses& misses, RunEnvironment treeless_environment,
               const std::string& identity);

  // Compiles costly misses into the store, and returns the store's mount. The mount is valid while
  // this object exists.
  absl::StatusOr<Mount> Prepare(const TreeView& tree);

  // Records the misses that the finished run reported in `exchange`, the folder that it shares with
  // the runner.
  void RecordMisses(const fs::path& exchange, const TreeView& tree);

 private:
  CompileTimes TakeCostlyMisses(const TreeView& tree);
  absl::Status Compile(const CompileTimes& modules, const TreeView& tree);
  absl::Status Publish(const fs::path& entries);

  const Cache& cache_;
  CompileMisses& misses_;
  const RunEnvironment environment_;
  // The store's name, which is unique across tenants.
  const std::string store_name_;
  Cache::Entry store_;
};

}  // namespace faultline::runner
