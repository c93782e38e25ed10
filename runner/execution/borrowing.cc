#include "runner/execution/borrowing.h"

#include <algorithm>

#include "runner/git/libgit2.h"

namespace faultline::runner {
namespace {

// tox, nox and direnv keep their virtualenvs this deep in a folder that is ignored as a whole.
constexpr int kDepthInIgnoredFolders = 2;

// What git thinks of paths. Outside a repository, nothing is tracked or ignored.
class WorkingCopy {
 public:
  explicit WorkingCopy(fs::path root) : root_(std::move(root)) {}

  absl::Status Open() {
    git::Initialize();
    const int code = git_repository_open_ext(repository_.out(), root_.c_str(), 0, nullptr);
    if (code == GIT_ENOTFOUND) return absl::OkStatus();
    RETURN_IF_ERROR(git::Check(code, "open " + root_.string()));
    const char* top = git_repository_workdir(repository_.get());
    if (top == nullptr) return absl::OkStatus();
    prefix_ = root_.lexically_relative(top);
    // libgit2 cannot read a sparse or a split index. The ignore rules then decide alone.
    git_repository_index(index_.out(), repository_.get());
    return absl::OkStatus();
  }

  const fs::path& root() const { return root_; }

  bool IsIgnored(const fs::path& path) const {
    int ignored = 0;
    return !prefix_.empty() &&
           git_ignore_path_is_ignored(&ignored, repository_.get(), NameOf(path).c_str()) == 0 &&
           ignored != 0;
  }

  bool IsUntracked(const fs::path& path) const {
    if (index_.get() == nullptr) return prefix_.empty() || IsIgnored(path);
    const std::string name = NameOf(path);
    return git_index_find(nullptr, index_.get(), name.c_str()) != 0 &&
           git_index_find_prefix(nullptr, index_.get(), (name + "/").c_str()) != 0;
  }

  bool IsRealFolder(const fs::path& path) const {
    std::error_code ignored;
    return fs::is_directory(fs::symlink_status(root_ / path, ignored));
  }

  // Sorted, and without `.git`.
  std::vector<fs::path> Children(const fs::path& folder, bool with_files) const {
    std::vector<fs::path> children;
    std::error_code error;
    for (fs::directory_iterator it(root_ / folder, error), end; !error && it != end;
         it.increment(error)) {
      std::error_code ignored;
      const fs::path name = it->path().filename();
      if (name != ".git" && (with_files || it->is_directory(ignored))) {
        children.push_back(folder / name);
      }
    }
    std::ranges::sort(children);
    return children;
  }

 private:
  std::string NameOf(const fs::path& path) const { return (prefix_ / path).lexically_normal(); }

  fs::path root_;
  // Of `root_` within the repository. Empty: there is none.
  fs::path prefix_;
  git::Owned<git_repository, git_repository_free> repository_;
  git::Owned<git_index, git_index_free> index_;
};

void SearchDependencies(const WorkingCopy& copy, const fs::path& folder, int ignored_depth,
                        std::vector<fs::path>& found) {
  for (const fs::path& path : copy.Children(folder, /*with_files=*/false)) {
    const fs::path full = copy.root() / path;
    const bool is_node_modules = path.filename() == "node_modules";
    if (is_node_modules && ignored_depth > 0) continue;
    if (is_node_modules || Exists(full / "pyvenv.cfg") || Exists(full / "conda-meta")) {
      if (copy.IsUntracked(path) || copy.IsIgnored(path)) found.push_back(path);
    } else if (copy.IsRealFolder(path) && ignored_depth < kDepthInIgnoredFolders) {
      const bool ignored = ignored_depth > 0 || (copy.IsIgnored(path) && copy.IsUntracked(path));
      SearchDependencies(copy, path, ignored ? ignored_depth + 1 : 0, found);
    }
  }
}

void SearchIgnored(const WorkingCopy& copy, const fs::path& path, std::vector<fs::path>& found) {
  if (path.filename() == "__pycache__") return;
  if (copy.IsUntracked(path) && copy.IsIgnored(path)) {
    found.push_back(path);
  } else if (copy.IsRealFolder(path)) {
    for (const fs::path& child : copy.Children(path, /*with_files=*/true)) {
      SearchIgnored(copy, child, found);
    }
  }
}

}  // namespace

bool StaysInside(const fs::path& path) {
  return path.is_relative() && std::ranges::find(path, fs::path("..")) == path.end();
}

absl::StatusOr<std::vector<fs::path>> FindDependencyFolders(const fs::path& working_copy) {
  WorkingCopy copy(working_copy);
  RETURN_IF_ERROR(copy.Open());
  std::vector<fs::path> found;
  SearchDependencies(copy, "", 0, found);
  return found;
}

absl::StatusOr<std::vector<fs::path>> FindIgnored(const fs::path& working_copy,
                                                  const std::vector<std::string>& paths) {
  std::vector<fs::path> found;
  if (paths.empty()) return found;
  WorkingCopy copy(working_copy);
  RETURN_IF_ERROR(copy.Open());
  for (const std::string& name : paths) {
    const fs::path path = (fs::path(name) / "").lexically_normal().parent_path();
    std::error_code missing;
    const fs::path parent = fs::canonical(working_copy / path.parent_path(), missing);
    if (!StaysInside(name) || (!missing && parent / path.filename() != working_copy / path)) {
      return BadInput(
          "include_ignored lists {}, which leads out of the repository or through a "
          "link. Name the real path, relative to the repository.",
          name);
    }
    if (fs::exists(fs::symlink_status(working_copy / path, missing))) {
      SearchIgnored(copy, path, found);
    }
  }
  return found;
}

}  // namespace faultline::runner
