// The Python modules that runs had to compile for themselves.
#pragma once

#include <compare>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"

namespace faultline::runner {

struct PythonModule {
  auto operator<=>(const PythonModule&) const = default;

  std::string interpreter;
  // "python", or "pytest" if its asserts are rewritten.
  std::string compiler;
  // As a run sees it.
  std::string path;
  // Of its source. Empty if that is not in the tree.
  std::string digest;
};

// The time that runs have spent on each.
using CompileTimes = std::map<PythonModule, absl::Duration>;

// Reads what faultline_bytecode.py writes, and so leaves the digests empty. A test can write there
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
    std::set<PythonModule> tried;
  };

  Record& RecordOf(const std::string& store) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  absl::Mutex mutex_;
  std::map<std::string, Record> records_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace faultline::runner
