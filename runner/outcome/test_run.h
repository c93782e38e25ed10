#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/process.h"
#include "faultline/v1/run.pb.h"
#include "runner/outcome/interceptor.h"
#include "runner/outcome/output_classifier.h"
#include "runner/overlay/folder_stack.h"
#include "runner/sandbox/spec.h"
#include "runner/tools/output.h"

namespace faultline::runner {

struct RunFolders {
  // The tree before the run. Read-only.
  FolderStack tree;
  fs::path tree_inside;
  // Empty at first, and writable from inside: for plugins on the way in and reports on the way out.
  // The test may leave anything here, links and pipes included.
  fs::path exchange;
};

// One run of a test command: has the test tools that it starts give reports, and turns all the
// evidence into an outcome.
class TestRun {
 public:
  // The task must outlive it.
  TestRun(const v1::RunTask& task, const RunFolders& folders);
  TestRun(const TestRun&) = delete;
  TestRun& operator=(const TestRun&) = delete;

  // Makes the spec's last step, which has its environment, run the test command, and adds what that
  // needs. This must outlive the run.
  absl::Status Prepare(SandboxSpec& spec);

  // Takes the command's standard output and error, merged, as they arrive. Keeps a bounded amount.
  void AddOutput(std::string_view bytes) { output_.Add(bytes); }

  // Sets the result's fields from `outcome` to `adjustments`. `build` is the trace of the
  // project's build.
  v1::RunResult Judge(const Termination& termination, const Trace& build, const Trace& run);

 private:
  bool IsTestFile(const std::string& path) const;
  bool IsTestScript(const std::string& path) const;
  absl::StatusOr<std::vector<TestProcess>> FindTestProcesses(const RunFacts& facts,
                                                             const Trace& build, const Trace& run);
  v1::RunResult JudgeProcesses(const RunFacts& facts, std::span<const TestProcess> processes,
                               const Trace& run) const;

  const v1::RunTask& task_;
  // From the command's working directory.
  const TreeView tree_;
  const fs::path exchange_;
  // Null where the command's own JUnit XML is read.
  std::unique_ptr<Interceptor> interceptor_;
  OutputClassifier classifier_;
  std::unique_ptr<ReportReader> tap_;
  OutputSplitter output_;
};

}  // namespace faultline::runner
