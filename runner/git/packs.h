// Builds and stores git packs, which carry objects from one repository to another.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "runner/git/repository.h"

namespace faultline::git {

// Collects objects into one self-contained pack.
class PackBuilder {
 public:
  // `repository` must outlive this object.
  explicit PackBuilder(const Repository& repository) : repository_(repository) {}

  // Adds the tree and its content, except for objects that a `known` tree has at the same path.
  absl::Status AddTree(const Id& tree, const std::vector<Id>& known);

  // Adds the commit, and the objects of its tree that its parents lack.
  absl::Status AddCommit(const Commit& commit);

  // Adds one object, without the objects that it refers to.
  void AddObject(const Id& id) { objects_.insert(id); }

  // Returns the pack's bytes, or an empty string if nothing was added.
  absl::StatusOr<std::string> Finish() const;

 private:
  const Repository& repository_;
  std::set<Id> objects_;
};

// Verifies and indexes a pack, and stores it in an object folder, which is created if needed.
// Returns InvalidArgument if the bytes are not a complete pack.
absl::Status StorePack(std::string_view pack, const fs::path& object_folder);

}  // namespace faultline::git
