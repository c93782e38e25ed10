#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "common/files.h"
#include "common/process.h"
#include "faultline/v1/run.pb.h"
#include "runner/overlay/folder_stack.h"
#include "runner/sandbox/ending.h"

namespace faultline::runner {

// The folders of one run, as the runner and as the test see them.
struct RunFolders {
  // The tree before the run. Read-only.
  FolderStack tree;
  fs::path tree_inside;
  // Empty at first, and writable from inside: for plugins on the way in and reports on the way out.
  // The test may leave anything here, links and pipes included.
  fs::path exchange;
  fs::path exchange_inside;
};

struct Invocation {
  std::vector<std::string> argv;
  // The whole environment.
  Environment env;
  // A report that the command writes to a place of its own choosing, relative to its directory. The
  // sandbox removes any such file first, and afterwards copies it to `kCollectedReport` in the
  // exchange folder. Empty: none.
  fs::path report_to_collect;
  // It can use a store of compiled Python modules.
  bool takes_bytecode = false;
};

inline constexpr std::string_view kCollectedReport = "collected-report";

// One run of a test command: recognises the tool in it, asks that for a report, and turns report
// and ending into an outcome.
class TestRun {
 public:
  // `env` is what the command would get without the tool's additions, `command.env()` included.
  static absl::StatusOr<std::unique_ptr<TestRun>> Prepare(const v1::TestCommand& command,
                                                          const Environment& env,
                                                          const RunFolders& folders);
  virtual ~TestRun() = default;

  virtual const Invocation& invocation() const = 0;

  // Takes the command's standard output and error, merged, as they arrive. Keeps a bounded amount.
  virtual void Observe(std::string_view output) = 0;

  // Sets the result's fields from `outcome` to `adjustments`.
  virtual v1::RunResult Judge(const Ending& ending) = 0;
};

}  // namespace faultline::runner
