// What a tree's `.gitattributes` files ask of a checkout.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "runner/git/trees.h"

namespace faultline::git {

inline constexpr std::string_view kAttributesFile = ".gitattributes";

// Only the tree counts: no setting of the repository, the user or the host does, so a tree is the
// same on every runner. Use it from one thread at a time.
class Attributes {
 public:
  // Answers for the paths of `files`, and for no others. The repository must outlive it.
  static absl::StatusOr<Attributes> Load(const Repository& repository, const Id& tree,
                                         const Changes& files);

  Attributes(Attributes&& other) noexcept;
  ~Attributes();

  absl::StatusOr<bool> IsInLfs(const std::string& path) const;

  // A regular file's bytes after `ident`, `eol` and `working-tree-encoding`. No filter runs.
  absl::StatusOr<std::string> CheckOut(const std::string& path, const Id& blob) const;

 private:
  class Rules;

  explicit Attributes(const Repository& repository);

  const Repository& repository_;
  bool may_use_lfs_ = false;
  bool may_convert_ = false;
  // Null unless one of those is set.
  std::unique_ptr<Rules> rules_;
};

}  // namespace faultline::git
