// Packs: how objects travel from one repository to another.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "runner/git/repository.h"

namespace faultline::git {

// Gathers objects for one pack, whose deltas refer to nothing outside it.
class PackBuilder {
 public:
  // The repository must outlive it.
  explicit PackBuilder(const Repository& repository) : repository_(repository) {}

  // Adds the tree and its content, but for what one of `known` has at the same path.
  absl::Status AddTree(const Id& tree, const std::vector<Id>& known);

  // Adds the commit, and what it has that its parents lack.
  absl::Status AddCommit(const Commit& commit);

  // Adds the object alone.
  void AddObject(const Id& id) { objects_.insert(id); }

  // Empty if nothing was added.
  absl::StatusOr<std::string> Finish() const;

 private:
  const Repository& repository_;
  std::set<Id> objects_;
};

// Checks and indexes a pack, and makes its objects part of an object folder, which need not exist.
// Bad input if the bytes are no whole pack.
absl::Status StorePack(std::string_view pack, const fs::path& object_folder);

}  // namespace faultline::git
