// The forge's webhooks. A payload says only where to look: what is done follows from what the API
// then shows, so deliveries may be late, out of order or lost. Pure.
#pragma once

#include <string>

#include "common/http/post.h"
#include "coordinator/core/batch.h"
#include "coordinator/core/caller.h"
#include "coordinator/core/job_control.h"

namespace faultline::coordinator {

struct Hint {
  std::string tenant;
  std::string delivery;
  // A known repository's name. Empty: there is nothing to do.
  std::string repository;
  // The commit whose checks someone has asked to run again, if any.
  std::string rerun;
};

// `post.path` names the tenant. Unauthenticated, alike, for a wrong signature and for a tenant that
// does not exist or takes no webhooks.
absl::StatusOr<Hint> ReadWebhook(const Reader& store, const HttpPost& post);

// Stores the work, and in the same batch that the delivery was seen. False if it had been before.
absl::StatusOr<bool> TakeHint(const Hint& hint, Batch& batch, JobControl& jobs);

// Those that are too old for the forge to deliver again.
absl::Status ForgetOldDeliveries(Batch& batch, const std::string& tenant);

}  // namespace faultline::coordinator
