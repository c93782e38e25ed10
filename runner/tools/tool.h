// What a test tool must provide. To add one, write its Tool and list that in its ecosystem's
// Toolset.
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

// Whether a file, given by its path from the tree's root, is a test.
using TestFilePredicate = std::function<bool(const std::string& path)>;

// A program that is about to start, wherever in the command that is.
struct Launch {
  // Has the file put in the exchange folder, and returns its path as the command sees it.
  std::string AddFile(const std::string& name, std::string_view content);

  // Records that a feature that would blur the result is off, if it had been on.
  void RecordDisabledFeature(std::string_view feature, bool was_on = true);

  // Whether one of these files in the working directory has `word` in it. A name also stands for
  // those that it begins.
  bool SettingsContain(CommandLine::Names names, std::string_view word) const;

  // The name of the executable without its version, such as "tool" for /usr/bin/tool3.11.
  std::string ExecutableName() const;

  // Whether it was built from the project or came with it, and has these bytes in it.
  bool ExecutableContains(std::string_view marker) const;

  // For an interpreter that is to run this file: notes it in `test_script` if it is a test.
  void RecordTestScript(const fs::path& path);

  CommandLine command;
  // From its working directory.
  TreeView tree;

  // The rest is unset for a command that is only being read, and not run.
  fs::path executable;
  // Set unless the executable is part of the toolchain.
  const Fd* built_executable = nullptr;
  TestFilePredicate is_test_file;
  // A folder for this program alone: for plugins on the way in, and reports on the way out.
  fs::path exchange_inside;
  // From the tree's root.
  std::string test_script;
  std::map<std::string, std::string> files;
  std::set<std::string> adjustments;
};

// What a command left behind.
struct ToolArtifacts {
  // A file directly in the exchange folder. Anything but a regular file of at most 64 MiB is an
  // error, and one that is not there is NotFound.
  absl::StatusOr<std::string> Read(std::string_view name) const;

  fs::path exchange;
  // The last lines of its output.
  std::string_view output;
};

// Follows one run of a tool.
class ReportReader {
 public:
  virtual ~ReportReader() = default;

  // Takes each line of output, and keeps a bounded amount.
  virtual void OnLine(std::string_view /*line*/) {}

  // Nothing if the program has turned out not to be this tool.
  virtual std::optional<Report> Finish(const ToolArtifacts& artifacts) = 0;
};

struct Tool {
  std::string_view name;
  // False too for a call that runs no tests, such as one for the version or for a list.
  bool (*recognise)(const Launch& launch);
  // Has the program give a report, and turns off what would blur that. Returns null if there will
  // be none; changes to the command still apply.
  std::unique_ptr<ReportReader> (*instrument)(Launch& launch);
  // It may turn out to run a test tool, a test script or neither: see Report.tool. Its reader gets
  // no output, and the programs that it starts are intercepted until it finds a tool.
  bool is_interpreter = false;
};

}  // namespace faultline::runner
