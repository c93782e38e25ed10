#include "runner/source/lfs.h"

#include <algorithm>
#include <span>
#include <utility>

#include "runner/git/attributes.h"
#include "runner/git/settings_text.h"
#include "runner/source/access.h"
#include "runner/source/contents.h"
#include "runner/source/lfs_server.h"
#include "runner/task/errors.h"

namespace faultline::runner {
namespace {

constexpr std::size_t kMaxBatchObjects = 100;
// The name of the content's file within a cache entry.
constexpr const char* kLfsObject = "object";

// A file of the tree that is a Git LFS pointer.
struct PointerFile {
  std::string path;
  git::LfsPointer pointer;
};

absl::StatusOr<std::vector<PointerFile>> ListPointers(const git::Repository& repository,
                                                      const git::Id& tree,
                                                      const git::Changes& files) {
  ASSIGN_OR_RETURN(const git::Attributes attributes,
                   git::Attributes::Load(repository, tree, files));
  std::vector<PointerFile> pointers;
  for (const auto& [path, change] : files) {
    if (!change.after) continue;
    ASSIGN_OR_RETURN(const bool in_lfs, attributes.IsInLfs(path));
    if (!in_lfs) continue;
    ASSIGN_OR_RETURN(const auto pointer, git::ReadLfsPointer(repository, *change.after));
    if (pointer) pointers.push_back({path, *pointer});
  }
  std::ranges::stable_sort(pointers, {}, [](const PointerFile& file) { return file.pointer.size; });
  return pointers;
}

absl::StatusOr<git::Address> RemoteOf(SourceRepository& source) {
  return git::Address::Parse(
      source.remote() ? source.url()
                      : git::WithoutCredentials(source.git().Setting("remote.origin.url")));
}

// Returns the folders in which Git LFS may keep a local clone's objects: its own, those of its
// alternates, and those of an origin on this host.
std::vector<fs::path> LocalStores(SourceRepository& source) {
  const git::Repository& repository = source.git();
  if (source.remote() || repository.common_folder().empty()) return {};
  std::vector<fs::path> stores;
  if (const std::string storage = repository.Setting("lfs.storage"); !storage.empty()) {
    stores.push_back(repository.common_folder() / storage);
  }
  stores.push_back(repository.common_folder() / "lfs");
  for (const fs::path& objects : repository.object_folders()) {
    stores.push_back(objects.parent_path() / "lfs");
  }
  const absl::StatusOr<git::Address> origin = RemoteOf(source);
  if (origin.ok() && origin->kind == git::Address::Kind::kLocal) {
    stores.push_back(fs::path(origin->path) / "lfs");
    stores.push_back(fs::path(origin->path) / ".git/lfs");
  }
  return stores;
}

// Returns the URL of the Git LFS server, or an empty string if there is none.
absl::StatusOr<std::string> FindEndpoint(SourceRepository& source, const git::Id& tree) {
  ASSIGN_OR_RETURN(const std::string committed, ContentAt(source.git(), tree, ".lfsconfig"));
  for (const char* name : {"lfs.url", "remote.origin.lfsurl"}) {
    std::string url = source.remote() ? "" : source.git().Setting(name);
    if (url.empty()) url = git::ReadSettingFromText(committed, name);
    if (!url.empty()) return git::WithoutCredentials(url);
  }
  const absl::StatusOr<git::Address> remote = RemoteOf(source);
  if (!remote.ok() || remote->kind == git::Address::Kind::kLocal) return "";
  return DefaultLfsEndpoint(*remote);
}

}  // namespace

// Declined marks the error so that the task can go to another runner, whose cache may be larger.
absl::Status LfsTooLarge() {
  return Declined(
      BadInput("The tree's Git LFS files take more than a quarter of the runner's cache."));
}

// Holds the state of one call of LfsFinder::Find.
class LfsFinder::Search {
 public:
  Search(LfsFinder& finder, SourceRepository& source, std::string endpoint)
      : finder_(finder),
        source_(source),
        context_(source.context()),
        stores_(LocalStores(source)),
        endpoint_(std::move(endpoint)),
        server_(context_, endpoint_) {}

  absl::StatusOr<LfsContent> Run(const std::vector<PointerFile>& files) && {
    uint64_t remaining_bytes = context_.cache.max_bytes() / 4;
    std::vector<PointerFile> wanted;
    for (const PointerFile& file : files) {
      if (context_.task.stop.stop_requested()) return absl::CancelledError("stopped");
      if (file.pointer.size > remaining_bytes) {
        content_.missing_content[file.path] = LfsTooLarge();
        content_.too_large.insert(file.path);
        continue;
      }
      remaining_bytes -= file.pointer.size;
      content_.files[file.path].size = file.pointer.size;
      if (TakeFromClone(file) || TakeFromCache(file)) continue;
      const absl::Status problem = endpoint_.empty()
                                       ? BadInput("The repository names no Git LFS server.")
                                       : finder_.failures_.Find(FailureKey(file));
      if (problem.ok()) {
        wanted.push_back(file);
      } else {
        content_.missing_content[file.path] = problem;
      }
    }
    for (std::span<const PointerFile> rest = wanted; !rest.empty();) {
      const std::span batch = rest.first(std::min(rest.size(), kMaxBatchObjects));
      RETURN_IF_ERROR(TakeFromServer(batch));
      rest = rest.subspan(batch.size());
    }
    return std::move(content_);
  }

 private:
  bool TakeFromClone(const PointerFile& file) {
    const std::string& oid = file.pointer.oid;
    std::vector<fs::path> candidates;
    candidates.reserve(stores_.size() + 1);
    for (const fs::path& store : stores_) {
      candidates.push_back(store / "objects" / oid.substr(0, 2) / oid.substr(2, 2) / oid);
    }
    if (const fs::path& root = source_.git().work_tree(); !root.empty()) {
      candidates.push_back(root / file.path);
    }
    const auto found = std::ranges::find_if(candidates, [&](const fs::path& candidate) {
      const git::Address address = {.kind = git::Address::Kind::kLocal, .path = candidate};
      return Exists(candidate) &&
             RequireAllowed(address, context_.options, context_.task.tenant).ok() &&
             file.pointer.Matches(candidate);
    });
    if (found != candidates.end()) content_.files[file.path].content = *found;
    return found != candidates.end();
  }

  bool TakeFromCache(const PointerFile& file) {
    const std::optional<Cache::Entry> entry = context_.cache.Find(CacheKey(file));
    if (entry) Take(file, *entry);
    return entry.has_value();
  }

  absl::Status TakeFromServer(std::span<const PointerFile> files) {
    std::vector<git::LfsPointer> objects;
    for (const PointerFile& file : files) objects.push_back(file.pointer);
    // After a failed batch, the server is not asked again.
    const auto downloads = server_error_.ok() ? server_.Locate(objects) : server_error_;
    server_error_ = downloads.status();

    for (const PointerFile& file : files) {
      const auto download = [&](const fs::path& folder) -> absl::Status {
        RETURN_IF_ERROR(downloads.status());
        ASSIGN_OR_RETURN(const LfsServer::Download action, downloads->at(file.pointer.oid));
        return server_.Get(file.pointer, action, folder / kLfsObject);
      };
      const absl::StatusOr<Cache::Entry> entry =
          context_.cache.Get(CacheKey(file), context_.task.stop, download);
      if (entry.ok()) {
        Take(file, *entry);
        continue;
      }
      // A local clone stays usable offline, so the file counts as missing. For a remote repository,
      // a transient error fails the attempt so that it is retried.
      const bool permanent = absl::IsInvalidArgument(entry.status());
      if (absl::IsCancelled(entry.status()) || (source_.remote() && !permanent)) {
        return Shareable(WithContext(entry.status(), "fetching " + file.path + " from Git LFS"));
      }
      content_.missing_content[file.path] = entry.status();
      finder_.failures_.Record(FailureKey(file), entry.status());
    }
    return absl::OkStatus();
  }

  void Take(const PointerFile& file, const Cache::Entry& entry) {
    content_.files[file.path].content = entry.folder / kLfsObject;
    content_.pins.push_back(entry.pin);
  }

  // The key includes the boot id, because a power cut can truncate a cached file.
  Cache::Key CacheKey(const PointerFile& file) const {
    return {context_.task.tenant, "lfs",
            fmt::format("{} {} {}", BootId(), file.pointer.oid, source_.url())};
  }

  std::string FailureKey(const PointerFile& file) const {
    return fmt::format("{} {} {}", context_.task.tenant, file.pointer.oid, endpoint_);
  }

  LfsFinder& finder_;
  SourceRepository& source_;
  const SourceContext& context_;
  std::vector<fs::path> stores_;
  std::string endpoint_;
  LfsServer server_;
  absl::Status server_error_;
  LfsContent content_;
};

absl::StatusOr<LfsContent> LfsFinder::Find(SourceRepository& source, const git::Id& tree,
                                           const git::Changes& files) {
  ASSIGN_OR_RETURN(const std::vector<PointerFile> pointers,
                   ListPointers(source.git(), tree, files));
  if (pointers.empty()) return LfsContent();
  ASSIGN_OR_RETURN(std::string endpoint, FindEndpoint(source, tree));
  return Search(*this, source, std::move(endpoint)).Run(pointers);
}

}  // namespace faultline::runner
