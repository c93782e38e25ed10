// Parses the patterns of a sparse checkout.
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

  // Returns whether the sparse checkout includes this file.
  bool Contains(const std::string& path) const;

 private:
  // Each folder starts and ends with a slash. The checkout includes the files directly in
  // `folders_`, and their subfolders too unless they are listed in `without_subfolders_`.
  std::set<std::string> folders_;
  std::set<std::string> without_subfolders_;
};

}  // namespace faultline::git
