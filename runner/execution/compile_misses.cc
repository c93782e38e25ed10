#include "runner/execution/compile_misses.h"

#include <utility>

#include "common/text.h"
#include "runner/ecosystems/toolsets.h"
#include "runner/tools/pattern.h"

namespace faultline::runner {
namespace {

constexpr std::size_t kMaxModules = 5000;
constexpr std::size_t kMaxStores = 32;
constexpr std::size_t kMaxMissLineBytes = 1000;

}  // namespace

const ModuleCompiler* CompilerFor(const fs::path& interpreter) {
  for (const Toolset* toolset : Toolsets()) {
    const ModuleCompiler* compiler = toolset->module_compiler;
    if (compiler != nullptr && compiler->supports_interpreter(interpreter.filename().native()))
      return compiler;
  }
  return nullptr;
}

CompileTimes ParseCompileTimes(std::string_view text) {
  static const Pattern kLine(R"(^(/[^\t\x00]*)\t(\w+)\t(/[^\t\x00]+)\t(\d{1,9})$)");
  CompileTimes times;
  for (const std::string_view line : Lines(text)) {
    SourceModule module;
    int microseconds = 0;
    if (line.size() > kMaxMissLineBytes || times.size() == kMaxModules) continue;
    if (kLine.Find(line, module.interpreter, module.compiler, module.path, microseconds) &&
        CompilerFor(module.interpreter) != nullptr) {
      times[std::move(module)] += absl::Microseconds(microseconds);
    }
  }
  return times;
}

void CompileMisses::Add(const std::string& store, const CompileTimes& times) {
  const absl::MutexLock lock(&mutex_);
  Record& record = RecordOf(store);
  for (const auto& [module, time] : times) {
    if (!record.tried.contains(module)) record.waiting[module] += time;
  }
}

CompileTimes CompileMisses::Take(const std::string& store) {
  const absl::MutexLock lock(&mutex_);
  return std::exchange(RecordOf(store).waiting, {});
}

void CompileMisses::MarkTried(const std::string& store, const CompileTimes& times) {
  const absl::MutexLock lock(&mutex_);
  Record& record = RecordOf(store);
  for (const auto& [module, time] : times) record.tried.insert(module);
}

void CompileMisses::Forget(const std::string& store) {
  const absl::MutexLock lock(&mutex_);
  records_.erase(store);
}

// Returns the store's record. Eviction is crude, since a lost record only costs some compiling.
CompileMisses::Record& CompileMisses::RecordOf(const std::string& store) {
  if (records_.size() == kMaxStores && !records_.contains(store)) records_.erase(records_.begin());
  Record& record = records_[store];
  if (record.waiting.size() + record.tried.size() > kMaxModules) record = {};
  return record;
}

}  // namespace faultline::runner
