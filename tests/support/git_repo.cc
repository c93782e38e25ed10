#include "tests/support/git_repo.h"

#include "common/process.h"
#include "common/text.h"
#include "tests/support/testing.h"

namespace faultline::testing {

void WriteFiles(const fs::path& folder, const Files& files) {
  for (const auto& [name, content] : files) {
    const fs::path path = folder / name;
    if (content) {
      Must(MakeFolders(path.parent_path()));
      Must(WriteFile(path, *content));
    } else {
      Must(RemoveTree(path));
    }
  }
}

std::string GitIn(const fs::path& folder, const std::vector<std::string>& arguments) {
  ProcessSpec spec = {
      .argv = {"git"},
      .env = {{"PATH", GetEnv("PATH")},
              {"GIT_CONFIG_GLOBAL", "/dev/null"},
              {"GIT_CONFIG_NOSYSTEM", "1"},
              {"GIT_AUTHOR_NAME", "Example"},
              {"GIT_AUTHOR_EMAIL", "dev@example.com"},
              {"GIT_COMMITTER_NAME", "Example"},
              {"GIT_COMMITTER_EMAIL", "dev@example.com"}},
      .directory = folder,
  };
  spec.argv.insert(spec.argv.end(), arguments.begin(), arguments.end());
  const ProcessOutput git = Must(RunAndCapture(spec, absl::Minutes(2)));
  if (git.exit_code != 0) Must(Fault("{}: {}{}", ShellJoin(spec.argv), git.out, git.err));
  return std::string(Trim(git.out));
}

GitRepo::GitRepo() : scratch_(Scratch()), path_(scratch_.path() / "repo") {
  Must(MakeFolders(path_));
  Git({"init", "--quiet", "--initial-branch=main"});
}

std::string GitRepo::Commit(const Files& files, const std::string& message) const {
  Write(files);
  Git({"add", "--all"});
  Git({"commit", "--quiet", "--allow-empty", "--message", message});
  return Git({"rev-parse", "HEAD"});
}

}  // namespace faultline::testing
