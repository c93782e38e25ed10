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

// Follows the output of one Rust test binary, from after "running N tests" to "test result:".
//
// A test's child processes can write into the middle of any line. So the failures are taken from
// the closing list, and all of it is checked against the closing counts.
class TestBinary {
 public:
  TestBinary(std::string target, int tests) : target_(std::move(target)), expected_(tests) {}

  // False once the line was the binary's last.
  bool Take(std::string_view line);

  // Whether it has come to repeating what failed tests printed, which may look like anything.
  bool QuotesTests() const { return quoting_; }

  void AddTo(Report& report, const TreeView& tree) const;

 private:
  void TakeQuote(std::string_view line);

  std::string target_;
  int expected_;
  std::set<std::string> names_;
  std::set<std::string> ignored_;
  std::set<std::string> failed_;

  bool quoting_ = false;
  bool listing_ = false;
  // What each failed test printed around its first panic.
  std::map<std::string, std::string> printed_;
  std::string* printing_ = nullptr;
  std::size_t printed_bytes_ = 0;

  int passed_count_ = 0;
  int failed_count_ = 0;
};

}  // namespace faultline::runner::rust
