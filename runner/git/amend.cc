#include "runner/git/amend.h"

#include <optional>

#include "runner/git/libgit2.h"

namespace faultline::git {
namespace {

// Copies a commit with another tree, or a tag with another target. Both objects name that id on
// their first line.
absl::StatusOr<Id> CopyWithTarget(Repository& repository, const Id& object, const Id& target) {
  Owned<git_odb, git_odb_free> objects;
  RETURN_IF_ERROR(Check(git_repository_odb(objects.out(), repository.raw()), "open the objects"));
  git_oid oid = ToOid(object);
  Owned<git_odb_object, git_odb_object_free> original;
  RETURN_IF_ERROR(Check(git_odb_read(original.out(), objects.get(), &oid), "read " + object));

  std::string text(static_cast<const char*>(git_odb_object_data(original.get())),
                   git_odb_object_size(original.get()));
  text.replace(text.find(' ') + 1, target.size(), target);
  RETURN_IF_ERROR(Check(git_odb_write(&oid, objects.get(), text.data(), text.size(),
                                      git_odb_object_type(original.get())),
                        "amend " + object));
  return ToId(&oid);
}

// Follows the tag `name`, which points to `target`, through any annotated tag objects. If it ends
// at `commit`, returns those objects, starting with the one that points to the commit. Otherwise
// returns nullopt.
std::optional<std::vector<Id>> TagObjectsTo(const Repository& repository, const std::string& name,
                                            Id target, const Id& commit) {
  // `packed-refs` records each tag's final target, so most tag objects need not be read.
  Owned<git_reference, git_reference_free> reference;
  if (git_reference_lookup(reference.out(), repository.raw(), name.c_str()) == 0) {
    const git_oid* peeled = git_reference_target_peel(reference.get());
    if (peeled != nullptr && ToId(peeled) != commit) return std::nullopt;
  }
  std::vector<Id> objects;
  while (target != commit) {
    const git_oid oid = ToOid(target);
    Owned<git_tag, git_tag_free> tag;
    if (git_tag_lookup(tag.out(), repository.raw(), &oid) < 0) return std::nullopt;
    objects.insert(objects.begin(), target);
    target = ToId(git_tag_target_id(tag.get()));
  }
  return objects;
}

}  // namespace

absl::StatusOr<AmendedHead> Amend(Repository& repository, const Id& commit, const Id& tree,
                                  const std::map<std::string, Id>& tags) {
  if (commit.empty()) {
    ASSIGN_OR_RETURN(const Id first, repository.AddCommit(tree, {}, kSnapshotMessage));
    return AmendedHead{.commit = first, .new_objects = {first}};
  }
  ASSIGN_OR_RETURN(const Commit original, repository.ReadCommit(commit));
  AmendedHead head = {.commit = commit, .unedited_tree = original.tree};
  if (original.tree == tree) return head;

  ASSIGN_OR_RETURN(head.commit, CopyWithTarget(repository, commit, tree));
  head.new_objects.push_back(head.commit);
  for (const auto& [name, target] : tags) {
    const std::optional<std::vector<Id>> objects = TagObjectsTo(repository, name, target, commit);
    if (!objects) continue;
    Id moved = head.commit;
    for (const Id& object : *objects) {
      ASSIGN_OR_RETURN(moved, CopyWithTarget(repository, object, moved));
      head.new_objects.push_back(moved);
    }
    head.moved_tags[name] = moved;
  }
  return head;
}

}  // namespace faultline::git
