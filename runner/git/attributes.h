// Applies a tree's `.gitattributes` files to a checkout.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "runner/git/trees.h"

namespace faultline::git {

inline constexpr std::string_view kAttributesFile = ".gitattributes";

// The attributes of one tree. Settings of the repository, the user and the host are ignored, so
// that a tree is checked out the same on every runner. Not thread-safe.
class Attributes {
 public:
  // Loads the attributes for the paths of `files` only. `repository` must outlive the result.
  static absl::StatusOr<Attributes> Load(const Repository& repository, const Id& tree,
                                         const Changes& files);

  Attributes(Attributes&& other) noexcept;
  ~Attributes();

  absl::StatusOr<bool> IsInLfs(const std::string& path) const;

  // Returns a regular file's bytes after applying `ident`, `eol` and `working-tree-encoding`. Runs
  // no filter.
  absl::StatusOr<std::string> CheckOut(const std::string& path, const Id& blob) const;

 private:
  class Rules;

  explicit Attributes(const Repository& repository);

  const Repository& repository_;
  bool may_use_lfs_ = false;
  bool may_convert_ = false;
  // This is null unless `may_use_lfs_` or `may_convert_` is set.
  std::unique_ptr<Rules> rules_;
};

}  // namespace faultline::git
