#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "common/files.h"
#include "common/http/post.h"
#include "common/http_client/address_policy.h"
#include "coordinator/api/disk_quota.h"
#include "coordinator/archive/retention.h"
#include "coordinator/core/effects.h"
#include "coordinator/core/fleet_load.h"
#include "coordinator/core/options.h"
#include "coordinator/server/listener.h"

namespace faultline::coordinator {

class Dispatcher;
class CallAuthorizer;

struct CoordinatorOptions {
  fs::path data_folder;
  // For the store's secrets. Empty: the data folder's own, which the first start makes.
  fs::path encryption_key_file;
  CoreOptions core;
  Retention retention;
  // How long a runner may be away before it has to join anew.
  absl::Duration keep_runners = absl::Hours(30 * 24);
  // New jobs, uploads and logs are refused below this, so that open jobs can still end.
  DiskLimits disk;
  // For each tenant's users together.
  uint32_t requests_per_second = 500;
  // What the URLs that tenants give may reach.
  AddressPolicy address_policy;
  // How often each repository is compared with its forge, in case a webhook was lost.
  absl::Duration forge_poll = absl::Minutes(5);

  // Callers need tokens, and the first start writes admin.token to the data folder.
  ListenerOptions listener;
  // In place of the listener: a socket whose folder keeps strangers out. Callers need no token.
  fs::path private_socket;

  // Called on the loop's thread after each turn, if set.
  std::function<void(const Observations&, absl::Duration commit_time)> observe;
  // Called once, on another thread, if the store fails. The coordinator then serves no changes.
  std::function<void(absl::Status)> on_failure;
};

// How things stand.
struct FleetStats {
  FleetLoad load;
  std::size_t open_jobs = 0;
  bool disk_is_full = false;
};

// A running coordinator. Destroying it stops it; open jobs go on at the next start.
class Coordinator {
 public:
  // `lock` is the data folder's, and is held until the store is closed.
  static absl::StatusOr<std::unique_ptr<Coordinator>> Start(const CoordinatorOptions& options,
                                                            FileLock lock);
  virtual ~Coordinator() = default;

  // Of the listener, which may have asked for any by giving 0.
  virtual int port() const = 0;

  // For serving its methods over another transport than gRPC.
  virtual Dispatcher& dispatcher() = 0;
  virtual CallAuthorizer& authorizer() = 0;

  // Asks the loop, so it also tells whether that still works. Thread-safe.
  virtual absl::StatusOr<FleetStats> GetFleetStats() = 0;

  // From a tenant's forge. Says what became of it, once that is on disk. Thread-safe.
  virtual absl::StatusOr<std::string> ReceiveWebhook(const HttpPost& post) = 0;
};

// Creates the folder, for this user alone, if need be. Nothing if another coordinator has the lock.
absl::StatusOr<std::optional<FileLock>> TryLockDataFolder(const fs::path& folder);

inline fs::path StoreFolder(const fs::path& data_folder) {
  return data_folder / "store";
}

}  // namespace faultline::coordinator
