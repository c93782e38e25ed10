#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <string>

#include "runner/tools/report.h"
#include "runner/tools/tree_view.h"

namespace faultline::runner::go {

// Builds the report of one package's test binary from its `go test -json` events.
//
// Only lines that the binary itself printed are trusted. When the binary crashes, `go test` invents
// a pass or a failure for the test that was running.
class PackageEvents {
 public:
  void AddEvent(const tools::v1::GoEvent& event);

  // Adds the package's cases to the report. `levels` is the number of slash-separated parts in the
  // -run pattern, such as 2 for `TestCart/empty`. A test whose name has fewer parts ran only as a
  // parent, so it counts as passed only if one of its subtests passed.
  void AddTo(Report& report, const std::string& package, const TreeView& folder,
             std::size_t levels) const;

 private:
  struct Test {
    tools::v1::State state = tools::v1::STATE_UNSPECIFIED;
    // The test's most recent log messages, each in the form "file.go:12: text".
    std::deque<std::string> messages;
  };

  void AddOutput(const std::string& test, const std::string& text);
  void KeepMessage(Test& test, const std::string& text);
  void DropMessages(Test& test);
  bool HasSubtest(const std::string& name, std::optional<tools::v1::State> state) const;
  bool PanickedInTest() const;
  std::optional<std::string> OnlyUnfinishedTest() const;
  // Returns the obstacle (a reason why tests did not run) if the binary ended abnormally, as by a
  // crash or a timeout. Returns nullopt for a panic in a test, which counts as that test's failure.
  std::optional<Obstacle> FindStopReason() const;

  std::map<std::string, Test> tests_;
  std::size_t name_bytes_ = 0;
  std::size_t message_bytes_ = 0;
  std::string last_failed_;
  // The output from the first line of a panic or other fatal error onwards.
  std::string crash_output_;
  // True if the binary printed its final PASS or FAIL, or the package has no tests.
  bool saw_summary_ = false;
  // True if `go test` has reported how the binary exited.
  bool ended_ = false;
  bool exited_ok_ = false;
};

}  // namespace faultline::runner::go
