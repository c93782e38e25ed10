// The interface to a test tool. To add a tool, define a Tool and list it in its language's Toolset.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "common/files.h"
#include "runner/tools/command_line.h"
#include "runner/tools/report.h"
#include "runner/tools/tree_view.h"

namespace faultline::runner {

// Returns true if a file, given by its path from the tree's root, is a test.
using TestFilePredicate = std::function<bool(const std::string& path)>;

// A program that the test command is about to start. A Tool edits it to instrument the program,
// that is, to make it report its test results.
struct Launch {
  // Adds a file to create in the exchange folder (shared by the runner and the sandbox), and
  // returns the file's path inside the sandbox.
  std::string AddFile(const std::string& name, std::string_view content);

  // If `was_on` is true, records that `feature` was turned off because it would distort the result.
  void RecordDisabledFeature(std::string_view feature, bool was_on = true);

  // Returns true if a file in the working directory whose name starts with one of `names` contains
  // `word`.
  bool SettingsContain(CommandLine::Names names, std::string_view word) const;

  // Returns the executable's name without its version, such as "tool" for /usr/bin/tool3.11.
  std::string ExecutableName() const;

  // Returns true if the executable belongs to the project and contains the bytes `marker`.
  bool ExecutableContains(std::string_view marker) const;

  // Sets `test_script` to the file that an interpreter is about to run, if that file is a test.
  void RecordTestScript(const fs::path& path);

  CommandLine command;
  // The tree, viewed from the program's working directory.
  TreeView tree;

  // This and the following fields are unset if the command is only being analysed, not run.
  fs::path executable;
  // The open executable if the project built or contains it, and null if it is part of the
  // toolchain.
  const Fd* built_executable = nullptr;
  TestFilePredicate is_test_file;
  // This program's own subfolder of the exchange folder. The runner passes plugins for the tool
  // through it, and the tool writes its report there. This is the path inside the sandbox.
  fs::path exchange_inside;
  // The test file that an interpreter runs, relative to the tree's root. Empty if there is none.
  std::string test_script;
  // The contents of the files that AddFile has added, by name.
  std::map<std::string, std::string> files;
  // The tool's features that were turned off. See RecordDisabledFeature.
  std::set<std::string> adjustments;
};

// The files and output that a tool left when it ended.
struct ToolArtifacts {
  // Reads a file directly inside the exchange folder. Returns NotFound if it is missing, and
  // another error unless it is a regular file of at most 64 MiB.
  absl::StatusOr<std::string> Read(std::string_view name) const;

  fs::path exchange;
  // The last lines of the tool's output.
  std::string_view output;
};

// Builds the report of one run of a test tool.
class ReportReader {
 public:
  virtual ~ReportReader() = default;

  // Receives each line of output. Implementations must keep only a bounded amount.
  virtual void OnLine(std::string_view /*line*/) {}

  // Returns the report, or nullopt if the program turned out not to be this tool.
  virtual std::optional<Report> Finish(const ToolArtifacts& artifacts) = 0;
};

// Recognises and instruments one test tool.
struct Tool {
  std::string_view name;
  // Returns true if the launch runs tests with this tool. Returns false for calls such as `--help`.
  bool (*recognise)(const Launch& launch);
  // Edits the launch so that the program produces a report, and turns off features that would
  // distort it. Returns null if there will be no report; the edits still apply.
  std::unique_ptr<ReportReader> (*instrument)(Launch& launch);
  // True for an interpreter, such as Python. Its command line does not show whether it will run a
  // test tool, a test script or neither, so its report says which (see Report.tool). Its
  // ReportReader receives no output. An interpreter may only be launching the real test tool, so
  // the programs that it starts are checked too, until it loads a test tool itself.
  bool is_interpreter = false;
};

}  // namespace faultline::runner
