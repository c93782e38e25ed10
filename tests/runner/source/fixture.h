// Test fixtures for SourceManager, with real git repositories and servers.
#pragma once

#include <list>
#include <map>
#include <memory>
#include <string>

#include "common/process.h"
#include "runner/source/source_manager.h"
#include "tests/support/git_repo.h"
#include "tests/support/testing.h"

namespace faultline::testing {

// Provides a repository, and a SourceManager that may read anything in the repository's parent
// folder.
class SourceTest : public ::testing::Test {
 protected:
  SourceTest();

  // Recreates the SourceManager from `options_`, and keeps the cache.
  void Restart();

  // Questions and trees are in Protobuf's text format.
  absl::StatusOr<v1::InspectResult> Ask(const std::string& question);
  absl::StatusOr<runner::Checkout> CheckOut(const std::string& commit,
                                            const std::string& edits = "");

  absl::StatusOr<v1::Fix> Describe(const std::string& revision, const std::string& more = "");
  // Returns the commit's id. An empty revision means the default branch.
  absl::StatusOr<std::string> Resolve(const std::string& revision);

  // Makes the content available for download, and returns its digest.
  std::string Upload(const std::string& content);

  // Uploads the content, and returns an edit that puts it at `path`.
  std::string PutEdit(const std::string& path, const std::string& content);

  GitRepo repo_;
  v1::Repository repository_;
  runner::SourceOptions options_;
  runner::TaskContext context_;
  std::unique_ptr<runner::SourceManager> sources_;

 private:
  std::map<std::string, std::string> uploads_;
};

// A SourceTest that can also serve the repository on loopback.
class RemoteTest : public SourceTest {
 protected:
  // Starts git_server.py, and points the job at the repository through it.
  void Serve(const std::string& kind);

  std::size_t Fetches() const;

  std::string base_;

 private:
  std::list<Process> servers_;
};

// Returns the host path of a file of the checkout, without following links.
fs::path OnHost(const runner::Checkout& checkout, const fs::path& path);
std::string Read(const runner::Checkout& checkout, const std::string& path);

// GitInside and ShellInside run in a sandbox that has only the system, the checkout and its object
// folders. They return the trimmed output.
std::string GitInside(const runner::Checkout& checkout, const std::string& arguments);
std::string ShellInside(const runner::Checkout& checkout, const std::string& script);

}  // namespace faultline::testing
