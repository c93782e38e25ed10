#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runner/tools/tree_view.h"

namespace faultline::runner::java {

// Finds source files by what a class file knows of them: their package and their name.
class SourceIndex {
 public:
  // The tree is read only when a file is first sought.
  explicit SourceIndex(TreeView tree) : tree_(std::move(tree)) {}

  // Takes "org.shop/Cart.java", and gives the absolute path as a command sees it. Of several such
  // files, one beneath the working directory is preferred.
  std::optional<fs::path> Find(std::string_view package_and_name);

 private:
  void Build();
  std::optional<fs::path> Search(std::string_view package, const std::string& name) const;

  TreeView tree_;
  bool is_built_ = false;
  std::map<std::string, std::vector<fs::path>> paths_by_name_;
  std::map<std::string, std::optional<fs::path>> answers_;
};

}  // namespace faultline::runner::java
