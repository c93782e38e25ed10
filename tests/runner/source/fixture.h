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

// A repository, and a runner's sources that may read anything in the folder around it.
class SourceTest : public ::testing::Test {
 protected:
  SourceTest();

  // Starts anew with `options_`, on the same cache.
  void Restart();

  // Questions and trees are in Protobuf's text format.
  absl::StatusOr<v1::InspectResult> Ask(const std::string& question);
  absl::StatusOr<runner::Checkout> CheckOut(const std::string& commit,
                                            const std::string& edits = "");

  absl::StatusOr<v1::Fix> Describe(const std::string& revision, const std::string& more = "");
  // The commit's id. An empty revision is the default branch.
  absl::StatusOr<std::string> Resolve(const std::string& revision);

  // Returns the digest.
  std::string Upload(const std::string& content);

  // An edit that uploads the file.
  std::string PutEdit(const std::string& path, const std::string& content);

  GitRepo repo_;
  v1::Repository repository_;
  runner::SourceOptions options_;
  runner::TaskContext context_;
  std::unique_ptr<runner::SourceManager> sources_;

 private:
  std::map<std::string, std::string> uploads_;
};

// Likewise, with a git server on loopback.
class RemoteTest : public SourceTest {
 protected:
  // Starts git_server.py, and points the job at the repository through it.
  void Serve(const std::string& kind);

  std::size_t Fetches() const;

  std::string base_;

 private:
  std::list<Process> servers_;
};

// Follows no link.
fs::path OnHost(const runner::Checkout& checkout, const fs::path& path);
std::string Read(const runner::Checkout& checkout, const std::string& path);

// These run in a sandbox that has the checkout and its object folders, and nothing else of ours.
std::string GitInside(const runner::Checkout& checkout, const std::string& arguments);
std::string ShellInside(const runner::Checkout& checkout, const std::string& script);

}  // namespace faultline::testing
