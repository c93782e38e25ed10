#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "runner/tools/report.h"
#include "runner/tools/tree_view.h"

namespace faultline::runner::rust {

// Parses the output of one Rust test binary, from after "running N tests" to "test result:".
//
// A test's child processes can write into the middle of any line. The failures are therefore taken
// from the final list, and all results are checked against the final counts.
class TestBinary {
 public:
  // `target` names the binary, and starts the id of each of its cases. `tests` is the N above.
  TestBinary(std::string target, int tests) : target_(std::move(target)), expected_(tests) {}

  // Parses one line. Returns false if it was the binary's last line.
  bool AddLine(std::string_view line);

  // Returns true once the binary is repeating the output of failed tests, which may contain any
  // text.
  bool InCapturedOutput() const { return in_captured_output_; }

  void AddTo(Report& report, const TreeView& tree) const;

 private:
  void AddCapturedLine(std::string_view line);

  std::string target_;
  int expected_;
  std::set<std::string> names_;
  std::set<std::string> ignored_;
  std::set<std::string> failed_;

  bool in_captured_output_ = false;
  bool in_failure_list_ = false;
  // The output of each failed test around its first panic.
  std::map<std::string, std::string> printed_;
  std::string* current_output_ = nullptr;
  std::size_t printed_bytes_ = 0;

  int passed_count_ = 0;
  int failed_count_ = 0;
};

}  // namespace faultline::runner::rust
