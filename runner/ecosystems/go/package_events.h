#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <string>

#include "runner/tools/report.h"
#include "runner/tools/tree_view.h"

namespace faultline::runner::go {

// Follows the events of one package's test binary.
//
// Only the lines that the binary itself prints are believed: when it dies, `go test` makes up a
// pass or a failure for whichever test was running.
class PackageEvents {
 public:
  void Take(const tools::v1::GoEvent& event);

  // `levels` is how deep the -run pattern goes. A test above that level merely leads to subtests.
  void AddTo(Report& report, const std::string& package, const TreeView& folder,
             std::size_t levels) const;

 private:
  struct Test {
    tools::v1::State state = tools::v1::STATE_UNSPECIFIED;
    // The latest of what it logged, each with its lines: "file.go:12: text".
    std::deque<std::string> messages;
  };

  void TakeOutput(const std::string& test, const std::string& text);
  void KeepMessage(Test& test, const std::string& text);
  void Forget(Test& test);
  bool HasSubtest(const std::string& name, std::optional<tools::v1::State> state) const;
  bool PanickedInTest() const;
  std::optional<std::string> OnlyUnfinishedTest() const;
  std::optional<Obstacle> WhyItStopped() const;

  std::map<std::string, Test> tests_;
  std::size_t name_bytes_ = 0;
  std::size_t message_bytes_ = 0;
  std::string last_failed_;
  // From the first line of a panic or another fatal error on.
  std::string death_;
  // It printed its closing PASS or FAIL, or there was nothing to run.
  bool summed_up_ = false;
  // `go test` has said how the binary exited.
  bool ended_ = false;
  bool exited_well_ = false;
};

}  // namespace faultline::runner::go
