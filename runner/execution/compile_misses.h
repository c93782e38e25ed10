// Tracks the modules that runs had to compile because the compile cache lacked them.
#pragma once

#include <compare>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "runner/tools/toolset.h"

namespace faultline::runner {

// Identifies one module that an interpreter compiled.
struct SourceModule {
  auto operator<=>(const SourceModule&) const = default;

  std::string interpreter;
  // Names the way in which the interpreter compiles the module, such as "pytest".
  std::string compiler;
  // The module's path inside the sandbox.
  std::string path;
  // The digest of the module's source. It is empty if the source is not in the tree.
  std::string digest;
};

// Returns the module compiler for this interpreter, or null if there is none.
const ModuleCompiler* CompilerFor(const fs::path& interpreter);

// Maps each module to the time that runs have spent compiling it.
using CompileTimes = std::map<SourceModule, absl::Duration>;

// Parses the list of misses (modules that were not in the cache) that Faultline's plugin in the
// interpreter wrote, and leaves the digests empty. Malformed lines are skipped, since a test can
// write to the list too.
CompileTimes ParseCompileTimes(std::string_view text);

// Holds the misses of each store, in bounded RAM. A store is the cache's folder of compiled modules
// for one tenant, toolchain and set of dependencies. Thread-safe.
class CompileMisses {
 public:
  // Adds the times of the modules that MarkTried has not marked.
  void Add(const std::string& store, const CompileTimes& times);

  // Removes and returns the store's misses, so that only one caller compiles them.
  CompileTimes Take(const std::string& store);

  // Records that the runner has tried to compile these modules into the store. If a run still
  // misses one afterwards, the module evidently cannot be stored, so Add ignores it.
  void MarkTried(const std::string& store, const CompileTimes& times);

  // Drops the record of a store. Call it when the store has been emptied.
  void Forget(const std::string& store);

 private:
  struct Record {
    CompileTimes waiting;
    std::set<SourceModule> tried;
  };

  Record& RecordOf(const std::string& store) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  absl::Mutex mutex_;
  std::map<std::string, Record> records_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace faultline::runner
