#include "runner/source/source_manager.h"

#include <utility>

#include "runner/source/access.h"
#include "runner/source/checkout_builder.h"
#include "runner/source/questions.h"
#include "runner/task/errors.h"

namespace faultline::runner {
namespace {

absl::StatusOr<v1::InspectResult> Dispatch(SourceRepository& source, SubmoduleFinder& finder,
                                           const v1::InspectTask& task) {
  v1::InspectResult result;
  switch (task.question_case()) {
    case v1::InspectTask::kDescribeFix: {
      ASSIGN_OR_RETURN(*result.mutable_fix(), Answer(source, finder, task.describe_fix()));
      return result;
    }
    case v1::InspectTask::kDescribeRevision: {
      ASSIGN_OR_RETURN(*result.mutable_revision(), Answer(source, task.describe_revision()));
      return result;
    }
    case v1::InspectTask::kDescribeChange: {
      ASSIGN_OR_RETURN(*result.mutable_change(), Answer(source, task.describe_change()));
      return result;
    }
    case v1::InspectTask::kListFixes: {
      ASSIGN_OR_RETURN(*result.mutable_fixes(), Answer(source, task.list_fixes()));
      return result;
    }
    case v1::InspectTask::kListHistory: {
      ASSIGN_OR_RETURN(*result.mutable_history(), Answer(source, task.list_history()));
      return result;
    }
    case v1::InspectTask::kTryUndo: {
      ASSIGN_OR_RETURN(*result.mutable_undo(), Answer(source, task.try_undo()));
      return result;
    }
    case v1::InspectTask::kListMutants: {
      ASSIGN_OR_RETURN(*result.mutable_mutants(), Answer(source, task.list_mutants()));
      return result;
    }
    case v1::InspectTask::kListChangedTests: {
      ASSIGN_OR_RETURN(*result.mutable_changed_tests(), Answer(source, task.list_changed_tests()));
      return result;
    }
    case v1::InspectTask::kKeepFiles: {
      ASSIGN_OR_RETURN(*result.mutable_kept_files(), Answer(source, task.keep_files()));
      return result;
    }
    default:
      break;
  }
  return Declined(BadInput("The task asks a question that this runner does not know."));
}

// Implements SourceManager with libgit2 and one cache.
class GitSourceManager final : public SourceManager {
 public:
  explicit GitSourceManager(SourceOptions options)
      : options_(std::move(options)), cache_(options_.cache_folder, options_.cache_bytes) {}

  absl::StatusOr<v1::InspectResult> Inspect(const TaskContext& context,
                                            const v1::Repository& repository,
                                            const v1::InspectTask& task) override {
    return WithSource<v1::InspectResult>(context, repository, [&](SourceRepository& source) {
      return Dispatch(source, finder_, task);
    });
  }

  absl::StatusOr<Checkout> CheckOut(const TaskContext& context, const v1::Repository& repository,
                                    const v1::TreeSpec& tree) override {
    return WithSource<Checkout>(context, repository, [&](SourceRepository& source) {
      return CheckOutTree(source, finder_, lfs_finder_, recent_, tree);
    });
  }

  absl::Status Read(const TaskContext& context, const v1::Repository& repository,
                    const std::function<absl::Status(SourceRepository&)>& work) override {
    const auto done = [&](SourceRepository& source) -> absl::StatusOr<bool> {
      RETURN_IF_ERROR(work(source));
      return true;
    };
    return WithSource<bool>(context, repository, done).status();
  }

 private:
  template <typename Result>
  absl::StatusOr<Result> WithSource(
      const TaskContext& context, const v1::Repository& repository,
      const std::function<absl::StatusOr<Result>(SourceRepository&)>& work) {
    const std::string& url = repository.url();
    ASSIGN_OR_RETURN(SourceRepository source,
                     SourceRepository::Open({options_, cache_, context, url}, url));
    for (const std::string& digest : repository.packs()) RETURN_IF_ERROR(source.Import(digest));

    absl::StatusOr<Result> result = work(source);
    if (absl::IsNotFound(result.status()) && source.remote()) {
      // A commit that was uploaded with the job may have a parent that the runner's mirror of the
      // repository has not fetched yet.
      RETURN_IF_ERROR(source.Refresh());
      result = work(source);
    }
    const std::string advice = source.git().IncompleteCloneAdvice();
    if (!absl::IsNotFound(result.status()) || advice.empty()) return result;
    return BadInput("The clone lacks what this job needs ({}).{}", MessageOf(result.status()),
                    advice);
  }

  const SourceOptions options_;
  const Cache cache_;
  SubmoduleFinder finder_;
  LfsFinder lfs_finder_;
  RecentTrees recent_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<SourceManager>> SourceManager::Create(SourceOptions options) {
  for (std::string& allowed : options.allowed_repositories) {
    allowed = AbsolutePrefix(allowed);
    RETURN_IF_ERROR(AllowedPrefix(allowed, "tenant").status());
  }
  for (const fs::path& file : {options.ca_file, options.ssh_key_file, options.known_hosts_file}) {
    if (!file.empty() && !Exists(file)) return BadInput("There is no file {}.", file.string());
  }
  RETURN_IF_ERROR(MakeFolders(options.cache_folder));
  options.cache_folder = fs::absolute(options.cache_folder);
  return std::make_unique<GitSourceManager>(std::move(options));
}

}  // namespace faultline::runner
