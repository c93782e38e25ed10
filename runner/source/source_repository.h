// Opens local and remote repositories for a task.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runner/cache/cache.h"
#include "runner/git/repository.h"
#include "runner/source/source_manager.h"

namespace faultline::runner {

// The options, cache and task that a SourceRepository uses. All must outlive it.
struct SourceContext {
  const SourceOptions& options;
  const Cache& cache;
  const TaskContext& task;
  // The address of the task's own repository, even if a submodule is being read.
  const std::string& repository;
};

// A repository that is open for one task. A local repository is read in place, and a remote one
// through a mirror in the cache.
class SourceRepository {
 public:
  // Returns InvalidArgument if the runner may not read `url`. An empty `url` gives an empty
  // repository.
  static absl::StatusOr<SourceRepository> Open(const SourceContext& context,
                                               const std::string& url);

  // Adds the objects of a git pack that the job's client uploaded. `digest` is the hash that
  // names the upload.
  absl::Status Import(const std::string& digest);

  const SourceContext& context() const { return context_; }
  const std::string& url() const { return url_; }
  git::Repository& git() { return git_; }
  bool remote() const { return mirror_.has_value(); }

  // Returns references to the cache entries that hold the repository's objects. The cache does not
  // evict an entry while a reference to it exists.
  std::vector<std::shared_ptr<const void>> pins() const;

  // Resolves a revision. Fetches first, unless the revision is the full id of a known commit.
  absl::StatusOr<git::Commit> Resolve(const std::string& revision);

  // Returns the tip of the default branch, or nullopt if the repository has no commit.
  absl::StatusOr<std::optional<git::Commit>> DefaultBranch();

  // Fetches, unless the repository is local or has been fetched for this task.
  absl::Status Refresh();

 private:
  SourceRepository(const SourceContext& context, std::string url, git::Repository git)
      : context_(context), url_(std::move(url)), git_(std::move(git)) {}

  static absl::StatusOr<SourceRepository> OpenMirror(const SourceContext& context,
                                                     const std::string& url);
  absl::Status FetchIntoMirror(const std::string& commit);
  absl::Status FetchIfNeeded(const std::string& revision);

  SourceContext context_;
  std::string url_;
  git::Repository git_;
  std::optional<Cache::Entry> mirror_;
  std::vector<Cache::Entry> packs_;
  bool fetched_ = false;
};

}  // namespace faultline::runner
