#include "runner/git/packs.h"

#include <algorithm>

#include "runner/git/libgit2.h"
#include "runner/git/trees.h"

namespace faultline::git {

absl::Status PackBuilder::AddTree(const Id& tree, const std::vector<Id>& known) {
  if (std::ranges::count(known, tree) > 0) return absl::OkStatus();
  objects_.insert(tree);
  std::multimap<std::string, Entry> known_entries;
  for (const Id& other : known) {
    ASSIGN_OR_RETURN(Entries entries, ListTree(repository_, other));
    known_entries.merge(entries);
  }

  ASSIGN_OR_RETURN(const Entries entries, ListTree(repository_, tree));
  for (const auto& [name, entry] : entries) {
    std::vector<Id> counterparts;
    for (auto [other, end] = known_entries.equal_range(name); other != end; ++other) {
      if (other->second.mode == entry.mode) counterparts.push_back(other->second.id);
    }
    if (entry.mode == Mode::kFolder) {
      RETURN_IF_ERROR(AddTree(entry.id, counterparts));
    } else if (entry.mode != Mode::kSubmodule && std::ranges::count(counterparts, entry.id) == 0) {
      objects_.insert(entry.id);
    }
  }
  return absl::OkStatus();
}

absl::Status PackBuilder::AddCommit(const Commit& commit) {
  objects_.insert(commit.id);
  std::vector<Id> known;
  for (const Id& id : commit.parents) {
    if (!repository_.Has(id)) continue;
    ASSIGN_OR_RETURN(const Commit parent, repository_.ReadCommit(id));
    known.push_back(parent.tree);
  }
  return AddTree(commit.tree, known);
}

absl::StatusOr<std::string> PackBuilder::Finish() const {
  if (objects_.empty()) return "";
  Owned<git_packbuilder, git_packbuilder_free> builder;
  RETURN_IF_ERROR(Check(git_packbuilder_new(builder.out(), repository_.raw()), "start a pack"));
  for (const Id& id : objects_) {
    const git_oid oid = ToOid(id);
    RETURN_IF_ERROR(Check(git_packbuilder_insert(builder.get(), &oid, nullptr), "pack " + id));
  }
  Buffer pack;
  RETURN_IF_ERROR(Check(git_packbuilder_write_buf(pack.out(), builder.get()), "write a pack"));
  return pack.str();
}

absl::Status StorePack(std::string_view pack, const fs::path& object_folder) {
  Initialize();
  const fs::path folder = object_folder / "pack";
  RETURN_IF_ERROR(MakeFolders(folder));
  Owned<git_indexer, git_indexer_free> indexer;
  RETURN_IF_ERROR(
      Check(git_indexer_new(indexer.out(), folder.c_str(), 0, nullptr, nullptr), "store a pack"));

  git_indexer_progress progress = {};
  int code = git_indexer_append(indexer.get(), pack.data(), pack.size(), &progress);
  if (code == 0) code = git_indexer_commit(indexer.get(), &progress);
  absl::Status status = Check(code, "store a git pack");
  const git_error* error = git_error_last();
  const bool disk_failed = error != nullptr && error->klass == GIT_ERROR_OS;
  if (status.ok() || disk_failed) return status;
  return BadInput("{}", MessageOf(status));
}

}  // namespace faultline::git
