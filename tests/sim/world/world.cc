#include "tests/sim/world/world.h"

#include "common/ids.h"

namespace faultline::sim {

void World::Send(const std::function<void()>& deliver) {
  if (rng.Percent(fault_rates.drop)) return timeline.Count("message dropped");
  int copies = 1;
  if (rng.Percent(fault_rates.repeat)) {
    timeline.Count("message repeated");
    ++copies;
  }
  for (; copies > 0; --copies) {
    const bool late = rng.Percent(fault_rates.delay);
    if (late) timeline.Count("message delayed");
    timeline.After(rng.UpTo(late ? kMaxDelay : absl::Milliseconds(40)), deliver);
  }
}

Caller World::Authenticated(const std::string& tenant, v1::Role role) {
  return {.tenant = tenant,
          .name = tenant + "/someone",
          .role = role,
          .entropy = Sha256(std::to_string(rng.Between(0, 1 << 30)))};
}

const MutationOptions& HostileMutations() {
  static const MutationOptions options = {.words = {"acme", "shop", "default", "gpu"}};
  return options;
}

void RequireNoFailure(const absl::Status& status) {
  if (absl::IsInternal(status) || absl::IsDataLoss(status)) {
    throw Violation(rules::kNoFailure, status.ToString());
  }
}

v1::LeaseId LeaseOf(const JobId& job, const coordinator::TaskRecord& task, int attempt) {
  v1::LeaseId lease;
  lease.set_tenant(job.tenant);
  lease.set_job_id(std::to_string(job.number));
  lease.set_task(task.number());
  lease.set_attempt(attempt);
  lease.set_epoch(task.attempts(attempt - 1).epoch());
  return lease;
}

std::string Describe(const google::protobuf::Message& message) {
  return fmt::format("{} {{ {} }}", message.GetDescriptor()->name(), message.ShortDebugString());
}

std::string NameOf(const JobId& job) {
  return fmt::format("{}/{}", job.tenant, job.number);
}

std::string NameOf(const v1::LeaseId& lease) {
  return fmt::format("{}/{}/{}#{}@{}", lease.tenant(), lease.job_id(), lease.task(),
                     lease.attempt(), lease.epoch());
}

}  // namespace faultline::sim
