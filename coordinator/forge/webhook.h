// Handles the webhooks of a forge (such as GitHub). A delivery only says which repository to sync.
// The sync then reads that repository's current state from the forge's API. Deliveries may
// therefore be late, reordered or lost. Nothing here does I/O.
#pragma once

#include <string>

#include "common/http/post.h"
#include "coordinator/core/batch.h"
#include "coordinator/core/job_control.h"
#include "coordinator/forge/interface/forge.h"

namespace faultline::coordinator {

// A webhook delivery whose signature has been checked.
struct VerifiedWebhook {
  std::string tenant;
  // The canonical name of a known repository. Empty if the delivery needs no action.
  std::string repository;
  forge::WebhookEvent event;
};

// `post.path` is the tenant's name. Returns the same Unauthenticated error for a wrong signature,
// an unknown tenant, and a tenant without a webhook secret.
absl::StatusOr<VerifiedWebhook> ReadWebhook(const Reader& store, const HttpPost& post);

// Queues a sync of the repository, and restarts a commit's checks if the event asks for that.
// Records the delivery's id in the same batch. Returns false, and changes nothing, if the id is
// already recorded.
absl::StatusOr<bool> AcceptWebhook(const VerifiedWebhook& webhook, Batch& batch, JobControl& jobs);

// Deletes the ids of deliveries that are too old for the forge to send again.
absl::Status DeleteOldDeliveryIds(Batch& batch, const std::string& tenant);

}  // namespace faultline::coordinator
