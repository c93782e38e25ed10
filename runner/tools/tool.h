// What a test tool must provide. To add one, write a file with its Tool and list that in tools.cc.
#pragma once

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

// A command that is being made ready. A value: changing it has no effect outside.
struct Launch {
  // Has the file put in the exchange folder, and returns its path as the command sees it.
  std::string Provide(const std::string& name, std::string_view content);

  // Records that a feature that would blur the result is off, if it had been on.
  void TurnedOff(std::string_view feature, bool was_on = true);

  // Whether one of these files in the working directory has `word` in it. A name also stands for
  // those that it begins.
  bool SettingsMention(CommandLine::Names names, std::string_view word) const;

  CommandLine command;
  TreeView tree;
  fs::path exchange_inside;
  std::map<std::string, std::string> files;
  std::set<std::string> adjustments;
};

// What a command left behind.
struct Remains {
  // A file directly in the exchange folder. Anything but a regular file of at most 64 MiB is an
  // error, and one that is not there is NotFound.
  absl::StatusOr<std::string> Read(std::string_view name) const;

  fs::path exchange;
  // The last lines of its output.
  std::string_view output;
};

// Follows one run of a tool.
class Reader {
 public:
  virtual ~Reader() = default;

  // Takes each line of output, and keeps a bounded amount.
  virtual void OnLine(std::string_view /*line*/) {}

  // Nothing if the command has turned out not to be this tool.
  virtual std::optional<Report> Finish(const Remains& remains) = 0;
};

enum class Recognition {
  kNo,
  // Only running it will tell.
  kPerhaps,
  kYes,
};

struct Tool {
  std::string_view name;
  Recognition (*recognise)(const Launch& launch);
  // Changes the command so that it gives a report, and turns off what would blur that.
  std::unique_ptr<Reader> (*instrument)(Launch& launch);
};

inline Recognition YesIf(bool recognised) {
  return recognised ? Recognition::kYes : Recognition::kNo;
}

}  // namespace faultline::runner
