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

// The folders that a test run reads and writes.
struct RunFolders {
  // The source tree as it was before the run. It is never modified.
  FolderStack tree;
  // Where the tree is mounted inside the sandbox.
  fs::path tree_inside;
  // An initially empty folder that the sandbox can write. It carries plugins in and reports out. It
  // is untrusted: the test may leave anything here, including symlinks and pipes.
  fs::path exchange;
};

// One run of a test command. It intercepts the test tools that the command starts, such as pytest,
// and makes them write reports. It then decides the run's outcome from those reports, the command's
// output and its exit status.
class TestRun {
 public:
  // `task` must outlive this object.
  TestRun(const v1::RunTask& task, const RunFolders& folders);
  TestRun(const TestRun&) = delete;
  TestRun& operator=(const TestRun&) = delete;

  // Makes the test command the last of `spec.steps`, and adds the mounts that it needs. That
  // entry's environment must already be set. This object must outlive the sandbox run.
  absl::Status Prepare(SandboxSpec& spec);

  // Receives the command's merged standard output and error. Keeps only a bounded amount.
  void AddOutput(std::string_view bytes) { output_.Add(bytes); }

  // Decides the outcome. Sets only the RunResult fields that the proto declares from `outcome`
  // through `adjustments`. `build` and `run` are the traces (the programs and files used) of the
  // project's build and of the test command.
  v1::RunResult Judge(const Termination& termination, const Trace& build, const Trace& run);

 private:
  bool IsTestFile(const std::string& path) const;
  bool IsTestScript(const std::string& path) const;
  absl::StatusOr<std::vector<TestProcess>> FindTestProcesses(const RunFacts& facts,
                                                             const Trace& build, const Trace& run);
  v1::RunResult JudgeProcesses(const RunFacts& facts, std::span<const TestProcess> processes,
                               const Trace& run) const;

  const v1::RunTask& task_;
  // The tree, viewed from the command's working directory.
  const TreeView tree_;
  const fs::path exchange_;
  // Null if the command has a `junit_path`. It then writes its own JUnit XML, so no tool is
  // intercepted.
  std::unique_ptr<Interceptor> interceptor_;
  OutputClassifier classifier_;
  std::unique_ptr<ReportReader> tap_;
  OutputSplitter output_;
};

}  // namespace faultline::runner
