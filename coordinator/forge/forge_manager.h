#pragma once

#include <map>
#include <memory>
#include <stop_token>
#include <string>
#include <thread>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "common/http/post.h"
#include "coordinator/forge/sync.h"
#include "coordinator/outbox/outbox.h"
#include "faultline/v1/runner_service.pb.h"

namespace faultline::coordinator {

// The coordinator's edge towards its tenants' forges. Thread-safe. Its methods wait for the network
// and for the loop, so none may be called in the loop.
class ForgeManager {
 public:
  // Polls at once, and then after each interval.
  ForgeManager(const Store& store, Apply apply, AddressPolicy address_policy,
               absl::Duration poll_interval);

  absl::StatusOr<v1::ForgeConnection> Connect(const Caller& caller,
                                              const v1::ConnectForgeRequest& request);

  // Empty unless the tenant's App covers this HTTPS address. A plain token is never handed out.
  absl::StatusOr<v1::CloneCredential> IssueCloneCredential(const std::string& tenant,
                                                           const std::string& url);

  // Says what became of it, once that is on disk.
  absl::StatusOr<std::string> ReceiveWebhook(const HttpPost& post);

  // The sender for kForgeChannel.
  DeliveryResult Deliver(const Delivery& delivery, const std::stop_token& stop);

 private:
  // Nothing if the tenant has no connection, or that does not cover the repository.
  absl::StatusOr<std::optional<SyncTarget>> TargetFor(const std::string& tenant,
                                                      const std::string& repository) const;
  std::shared_ptr<github::Session> SessionFor(const SyncTarget& target);
  absl::Status Poll();

  const Store& store_;
  const Apply apply_;
  const AddressPolicy address_policy_;

  absl::Mutex mutex_;
  // By tenant.
  std::map<std::string, std::shared_ptr<github::Session>> sessions_ ABSL_GUARDED_BY(mutex_);

  std::jthread poller_;
};

}  // namespace faultline::coordinator
