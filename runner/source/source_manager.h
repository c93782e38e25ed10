#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "faultline/v1/inspect.pb.h"
#include "faultline/v1/tree.pb.h"
#include "runner/overlay/checkout.h"
#include "runner/task/context.h"

namespace faultline::runner {

class SourceRepository;

struct SourceOptions {
  // Mirrors and checkouts are kept here. Several processes may share it.
  fs::path cache_folder;
  uint64_t cache_bytes = uint64_t{10} << 30;

  // The folders and URL prefixes under which repositories and submodules may be read. In them,
  // `{tenant}` stands for the task's tenant.
  std::vector<std::string> allowed_repositories;
  // Never read, even within those.
  fs::path private_folder;
  // The runner serves every tenant, so no key of its own may open a repository.
  bool hosted = false;
  // For a runner that serves only the user who started it.
  bool dangerously_allow_any_repository = false;

  absl::Duration fetch_timeout = absl::Minutes(10);
  // Certificate authorities for HTTPS. Empty: $GIT_SSL_CAINFO, or else the system's.
  fs::path ca_file;
  // The private key for SSH. Empty: the agent's keys.
  fs::path ssh_key_file;
  // The SSH servers that are trusted. Empty: ~/.ssh/known_hosts.
  fs::path known_hosts_file;
};

// The runner's view of git: answers questions about repositories and puts trees on disk.
// Thread-safe.
class SourceManager {
 public:
  static absl::StatusOr<std::unique_ptr<SourceManager>> Create(SourceOptions options);
  virtual ~SourceManager() = default;

  virtual absl::StatusOr<v1::InspectResult> Inspect(const TaskContext& context,
                                                    const v1::Repository& repository,
                                                    const v1::InspectTask& task) = 0;

  // InvalidArgument if an edit does not apply, or the tree is not one that can be checked out.
  virtual absl::StatusOr<Checkout> CheckOut(const TaskContext& context,
                                            const v1::Repository& repository,
                                            const v1::TreeSpec& tree) = 0;

  // Lends the opened repository to `work`, which runs again after a fetch if it misses an object.
  virtual absl::Status Read(const TaskContext& context, const v1::Repository& repository,
                            const std::function<absl::Status(SourceRepository&)>& work) = 0;
};

}  // namespace faultline::runner
