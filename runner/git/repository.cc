#include "runner/git/repository.h"

#include <git2/sys/mempack.h>
#include <git2/sys/odb_backend.h>

#include <algorithm>

#include "common/ids.h"
#include "common/text.h"
#include "runner/git/libgit2.h"
#include "runner/task/errors.h"

namespace faultline::git {
namespace {

// Returns the real path, or an empty path if `path` is null or does not exist.
fs::path Canonical(const char* path) {
  std::error_code ignored;
  return path == nullptr ? fs::path() : fs::canonical(path, ignored);
}

}  // namespace

bool IsId(std::string_view text) {
  return IsHex(text, GIT_OID_HEXSZ);
}

void Repository::Free::operator()(git_repository* repository) const {
  git_repository_free(repository);
}

void Repository::Free::operator()(git_odb* objects) const {
  git_odb_free(objects);
}

absl::StatusOr<Repository> Repository::Open(const fs::path& path) {
  return OpenWith(path, GIT_REPOSITORY_OPEN_NO_SEARCH);
}

absl::StatusOr<Repository> Repository::Discover(const fs::path& inside) {
  return OpenWith(inside, 0);
}

absl::StatusOr<Repository> Repository::OpenWith(const fs::path& path, unsigned flags) {
  Initialize();
  git_repository* raw = nullptr;
  const int code = git_repository_open_ext(&raw, path.c_str(), flags, nullptr);
  if (code == GIT_ENOTFOUND) {
    return runner::Declined(
        BadInput("There is no git repository at {}. Run this in one, or name one with --repo.",
                 path.string()));
  }
  if (code < 0) {
    return runner::Declined(BadInput("{}", MessageOf(Check(code, "open " + path.string()))));
  }

  Repository repository(raw);
  repository.work_tree_ = Canonical(git_repository_workdir(raw));
  repository.git_folder_ = Canonical(git_repository_path(raw));
  repository.common_folder_ = Canonical(git_repository_commondir(raw));
  RETURN_IF_ERROR(repository.RequireKnownFormat());
  RETURN_IF_ERROR(repository.KeepNewObjectsInMemory());
  repository.RecordObjectFolder(repository.common_folder_ / "objects");
  return repository;
}

absl::StatusOr<Repository> Repository::InMemory() {
  Initialize();
  Owned<git_odb, git_odb_free> objects;
  RETURN_IF_ERROR(Check(git_odb_new(objects.out()), "create an object store"));
  git_repository* raw = nullptr;
  RETURN_IF_ERROR(Check(git_repository_wrap_odb(&raw, objects.get()), "create a repository"));
  Repository repository(raw);
  RETURN_IF_ERROR(repository.KeepNewObjectsInMemory());
  return repository;
}

absl::StatusOr<Repository> Repository::ForPlainFolder(const fs::path& folder,
                                                      const fs::path& scratch) {
  Initialize();
  Owned<git_repository, git_repository_free> made;
  RETURN_IF_ERROR(Check(git_repository_init(made.out(), scratch.c_str(), /*is_bare=*/1),
                        "create a repository"));
  ASSIGN_OR_RETURN(Repository repository, Open(scratch));
  RETURN_IF_ERROR(
      Check(git_repository_set_workdir(repository.raw(), folder.c_str(), /*update_gitlink=*/0),
            "read " + folder.string()));
  repository.work_tree_ = Canonical(folder.c_str());
  return repository;
}

absl::Status Repository::RequireKnownFormat() const {
  if (const std::string hash = Setting("extensions.objectformat");
      !hash.empty() && hash != "sha1") {
    return BadInput(
        "{} names its objects by SHA-256 (objectformat = {}), which Faultline cannot read. Use a "
        "SHA-1 copy: `git fast-export --all` piped into `git fast-import` makes one.",
        common_folder_.string(), hash);
  }
  if (const std::string refs = Setting("extensions.refstorage"); !refs.empty() && refs != "files") {
    return BadInput(
        "{} stores its references as {}, which Faultline cannot read. Run `git refs migrate "
        "--ref-format=files` there.",
        common_folder_.string(), refs);
  }
  return absl::OkStatus();
}

absl::Status Repository::KeepNewObjectsInMemory() {
  constexpr int kBeforeAnyOther = 1000;
  git_odb* objects = nullptr;
  RETURN_IF_ERROR(Check(git_repository_odb(&objects, raw()), "open the object store"));
  objects_.reset(objects);
  DisableObjectFreshening();

  git_odb_backend* memory = nullptr;
  RETURN_IF_ERROR(Check(git_mempack_new(&memory), "create an object store"));
  const int code = git_odb_add_backend(objects, memory, kBeforeAnyOther);
  if (code < 0) memory->free(memory);
  return Check(code, "add an object store");
}

// Stops libgit2 from updating the modification time of an object's file when that object is added
// again, since this class must not write to disk.
void Repository::DisableObjectFreshening() {
  for (std::size_t index = 0; index < git_odb_num_backends(objects_.get()); ++index) {
    git_odb_backend* backend = nullptr;
    if (git_odb_get_backend(&backend, objects_.get(), index) == 0) backend->freshen = nullptr;
  }
}

void Repository::RecordObjectFolder(const fs::path& folder) {
  const fs::path real = Canonical(folder.c_str());
  if (real.empty() || std::ranges::count(object_folders_, real) > 0) return;
  object_folders_.push_back(real);
  const std::string alternates = ReadFile(real / "info/alternates").value_or("");
  for (const std::string_view line : Lines(alternates)) {
    if (!line.empty() && !line.starts_with('#')) RecordObjectFolder(real / line);
  }
}

absl::Status Repository::AddAlternate(const fs::path& folder) {
  RETURN_IF_ERROR(Check(git_odb_add_disk_alternate(objects_.get(), folder.c_str()),
                        "read the objects in " + folder.string()));
  DisableObjectFreshening();
  RecordObjectFolder(folder);
  return absl::OkStatus();
}

absl::Status Repository::ReadPack(const fs::path& index) {
  constexpr int kAfterAnyOther = 0;
  git_odb_backend* pack = nullptr;
  RETURN_IF_ERROR(Check(git_odb_backend_one_pack(&pack, index.c_str()), "read " + index.string()));
  pack->freshen = nullptr;
  const int code = git_odb_add_alternate(objects_.get(), pack, kAfterAnyOther);
  if (code < 0) pack->free(pack);
  return Check(code, "add an object store");
}

bool Repository::shallow() const {
  return !common_folder_.empty() && Exists(common_folder_ / "shallow");
}

bool Repository::partial() const {
  if (common_folder_.empty()) return false;
  const auto packs = ListFolder(common_folder_ / "objects/pack");
  return packs.ok() && std::ranges::count(*packs, ".promisor", &fs::path::extension) > 0;
}

std::string Repository::IncompleteCloneAdvice() const {
  std::string advice;
  if (shallow()) advice += " This is a shallow clone: `git fetch --unshallow` gets its history.";
  if (partial()) {
    advice += " This is a partial clone: `git fetch --refetch --no-filter` gets all its files.";
  }
  return advice;
}

std::string Repository::Setting(const std::string& name) const {
  Owned<git_config, git_config_free> config;
  Buffer value;
  const bool found = git_repository_config(config.out(), raw()) == 0 &&
                     git_config_get_string_buf(value.out(), config.get(), name.c_str()) == 0;
  return found ? value.str() : "";
}

absl::StatusOr<Id> Repository::Resolve(const std::string& revision) const {
  Owned<git_object, git_object_free> object;
  int code = GIT_ENOTFOUND;
  if (!git_folder_.empty() && revision.find('\0') == std::string::npos) {
    code = git_revparse_single(object.out(), raw(), revision.c_str());
  } else if (IsId(revision)) {
    const git_oid oid = ToOid(revision);
    code = git_object_lookup(object.out(), raw(), &oid, GIT_OBJECT_ANY);
  }
  if (code == GIT_EAMBIGUOUS) {
    return runner::Shareable(
        BadInput("The revision '{}' is ambiguous. Give more of the commit's id.", revision));
  }
  if (code < 0) {
    return runner::Shareable(
        BadInput("Unknown revision '{}'. Check its spelling, and that it has been fetched.{}",
                 revision, shallow() ? IncompleteCloneAdvice() : ""));
  }
  Owned<git_object, git_object_free> commit;
  if (git_object_peel(commit.out(), object.get(), GIT_OBJECT_COMMIT) < 0) {
    return runner::Shareable(BadInput("The revision '{}' is a {}. Name a commit.", revision,
                                      git_object_type2string(git_object_type(object.get()))));
  }
  return ToId(git_object_id(commit.get()));
}

absl::StatusOr<std::map<std::string, Id>> Repository::References(const std::string& prefix) const {
  std::map<std::string, Id> targets;
  if (git_folder_.empty()) return targets;
  Owned<git_reference_iterator, git_reference_iterator_free> iterator;
  RETURN_IF_ERROR(
      Check(git_reference_iterator_glob_new(iterator.out(), raw(), (prefix + "*").c_str()),
            "list references"));
  while (true) {
    Owned<git_reference, git_reference_free> reference;
    const int code = git_reference_next(reference.out(), iterator.get());
    if (code == GIT_ITEROVER) return targets;
    RETURN_IF_ERROR(Check(code, "list references"));
    if (const git_oid* target = git_reference_target(reference.get())) {
      targets.emplace(git_reference_name(reference.get()), ToId(target));
    }
  }
}

std::string Repository::SymbolicTarget(const std::string& reference) const {
  Owned<git_reference, git_reference_free> found;
  if (git_folder_.empty() || git_reference_lookup(found.out(), raw(), reference.c_str()) < 0) {
    return "";
  }
  const char* target = git_reference_symbolic_target(found.get());
  return target == nullptr ? "" : target;
}

bool Repository::Has(const Id& object) const {
  const git_oid oid = ToOid(object);
  return git_odb_exists(objects_.get(), &oid) == 1;
}

absl::StatusOr<std::size_t> Repository::SizeOf(const Id& object) const {
  const git_oid oid = ToOid(object);
  std::size_t size = 0;
  git_object_t type = GIT_OBJECT_INVALID;
  RETURN_IF_ERROR(Check(git_odb_read_header(&size, &type, objects_.get(), &oid), "read a file"));
  return size;
}

absl::StatusOr<Commit> Repository::ReadCommit(const Id& id) const {
  const git_oid oid = ToOid(id);
  Owned<git_commit, git_commit_free> found;
  RETURN_IF_ERROR(Check(git_commit_lookup(found.out(), raw(), &oid), "read commit " + id));
  Commit commit = {.id = id,
                   .tree = ToId(git_commit_tree_id(found.get())),
                   .message = git_commit_message(found.get()),
                   .author = git_commit_author(found.get())->name,
                   .time = absl::FromUnixSeconds(git_commit_time(found.get()))};
  for (unsigned index = 0; index < git_commit_parentcount(found.get()); ++index) {
    commit.parents.push_back(ToId(git_commit_parent_id(found.get(), index)));
  }
  return commit;
}

absl::StatusOr<std::string> Repository::ReadBlob(const Id& id) const {
  const git_oid oid = ToOid(id);
  Owned<git_blob, git_blob_free> blob;
  RETURN_IF_ERROR(Check(git_blob_lookup(blob.out(), raw(), &oid), "read a file"));
  return std::string(static_cast<const char*>(git_blob_rawcontent(blob.get())),
                     git_blob_rawsize(blob.get()));
}

absl::StatusOr<Id> Repository::AddBlob(std::string_view content) {
  git_oid oid;
  const char* data = content.empty() ? "" : content.data();
  RETURN_IF_ERROR(Check(git_odb_write(&oid, objects_.get(), data, content.size(), GIT_OBJECT_BLOB),
                        "store a file"));
  return ToId(&oid);
}

absl::StatusOr<Id> Repository::AddCommit(const Id& tree, const std::vector<Id>& parents,
                                         std::string_view message) {
  // Use the newest parent's time instead of the clock, so that the commit's id is reproducible.
  absl::Time time = absl::UnixEpoch();
  std::string text = fmt::format("tree {}\n", tree);
  for (const Id& id : parents) {
    ASSIGN_OR_RETURN(const Commit parent, ReadCommit(id));
    time = std::max(time, parent.time);
    text += fmt::format("parent {}\n", id);
  }
  text += fmt::format("author {0} {1} +0000\ncommitter {0} {1} +0000\n\n{2}\n",
                      "Faultline <faultline@localhost>", absl::ToUnixSeconds(time), message);
  git_oid oid;
  RETURN_IF_ERROR(
      Check(git_odb_write(&oid, objects_.get(), text.data(), text.size(), GIT_OBJECT_COMMIT),
            "store a commit"));
  return ToId(&oid);
}

}  // namespace faultline::git
