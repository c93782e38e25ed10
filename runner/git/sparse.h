#pragma once

#include <set>
#include <string>
#include <string_view>

namespace faultline::git {

// The folders of a sparse checkout in cone mode.
class SparseCone {
 public:
  // `patterns` is the text of `info/sparse-checkout`.
  explicit SparseCone(std::string_view patterns);

  // Whether the work tree is meant to have this file.
  bool Contains(const std::string& path) const;

 private:
  // Each starts and ends with a slash. The files directly in the first are there, and all in those
  // that are not also in the second.
  std::set<std::string> folders_;
  std::set<std::string> without_subfolders_;
};

}  // namespace faultline::git
