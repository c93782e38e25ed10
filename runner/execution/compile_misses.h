// The modules that runs had to compile for themselves.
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

struct SourceModule {
  auto operator<=>(const SourceModule&) const = default;

  std::string interpreter;
  // Which of the interpreter's ways of compiling it.
  std::string compiler;
  // As a run sees it.
  std::string path;
  // Of its source. Empty if that is not in the tree.
  std::string digest;
};

// The compiler of this interpreter's ecosystem, or null.
const ModuleCompiler* CompilerFor(const fs::path& interpreter);

// The time that runs have spent on each.
using CompileTimes = std::map<SourceModule, absl::Duration>;

// Reads what a plugin writes, and so leaves the digests empty. A test can write there
// too, so lines that make no sense are left out.
CompileTimes ParseCompileTimes(std::string_view text);

// Keeps them for each store, in a bounded amount of memory. Thread-safe.
class CompileMisses {
 public:
  // Adds up the times of those modules that have not been tried.
  void Add(const std::string& store, const CompileTimes& times);

  // Removes them, so that only one caller acts on them.
  CompileTimes Take(const std::string& store);

  // If these are missed again, they cannot be stored.
  void MarkTried(const std::string& store, const CompileTimes& times);

  // For a store that has been emptied.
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
