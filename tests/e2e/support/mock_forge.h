#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "faultline/github/v1/rest.pb.h"
#include "tests/e2e/support/fleet.h"

namespace faultline::testing {

// A stand-in for MockForge on loopback, with the one repository acme/shop: a real bare copy of
// `repo`, which must have a commit. It holds every request against MockForge's OpenAPI description
// and its stated limits, and fails the test over any that breaks them or writes to the default
// branch.
class MockForge {
 public:
  static constexpr uint32_t kAppId = 1234;
  // What a coordinator needs to reach it.
  static inline const Arguments kCoordinatorFlags = {"--allow-private=127.0.0.1"};

  explicit MockForge(const GitRepo& repo);
  ~MockForge();

  std::string api_url() const { return "http://127.0.0.1:" + port_; }
  // The bare repository, which a Fleet's runners may read. It is `repo`'s origin.
  std::string repository() const { return folder_ / "acme/shop.git"; }
  // Of app.pem, token or webhook-secret.
  fs::path FileOf(const std::string& secret) const { return folder_ / secret; }
  std::string Secret(const std::string& secret) const;

  // Flags for `faultline github connect`.
  Arguments AsApp() const;
  Arguments WithToken() const;
  // Connects the fleet's default tenant, and sends it webhooks from then on.
  void Connect(const Fleet& fleet, const Arguments& flags) const;

  // What people do. Commits are `repo`'s, and pull requests come from a fork.
  void Push(const std::string& commit, const std::string& branch = "main") const;
  uint32_t OpenPull(const std::string& commit, const std::string& base = "main") const;
  void PushToPull(uint32_t number, const std::string& commit) const;
  // `how` is merge, squash, rebase or fast-forward. Returns the base's new tip.
  std::string Merge(uint32_t number, const std::string& how = "merge") const;

  // All oldest first.
  github::v1::CheckRuns CheckRuns(const std::string& commit) const;
  github::v1::Statuses Statuses(const std::string& commit) const;
  github::v1::Pulls Pulls() const;

  // Of the latest check run or status of this name: such as in_progress, pending or success.
  std::string StateOf(const std::string& commit, const std::string& name = "faultline/guard") const;
  ::testing::AssertionResult Shows(const std::string& commit, const std::string& state,
                                   const std::string& name = "faultline/guard") const;

  // How often the operation with this id was asked for.
  int Requests(const std::string& operation) const;

  // Calls a method of Controls in mock_forge_server/main.py.
  std::string Control(const Arguments& words) const;

 private:
  template <typename Message>
  Message Read(const Arguments& words) const;
  // Makes the commit's objects known to the bare repository, under no branch.
  void Upload(const std::string& commit) const;

  const GitRepo& repo_;
  const fs::path folder_;
  std::optional<ChildProgram> server_;
  std::string port_;
};

}  // namespace faultline::testing
