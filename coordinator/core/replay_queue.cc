#include "coordinator/core/replay_queue.h"

namespace faultline::coordinator {

void ReplayQueue::Add(const JobId& job) {
  if (!waiting_.insert(job).second) return;
  Tenant& tenant = tenants_[job.tenant];
  tenant.oldest_first.push_back(job.number);
  if (!tenant.running) ready_.insert(job.tenant);
}

bool ReplayQueue::Contains(const JobId& job) const {
  const auto tenant = tenants_.find(job.tenant);
  return tenant != tenants_.end() &&
         (tenant->second.running == job.number || waiting_.contains(job));
}

std::optional<JobId> ReplayQueue::Start() {
  if (ready_.empty()) return std::nullopt;
  JobId job = {.tenant = std::move(ready_.extract(ready_.begin()).value())};
  Tenant& tenant = tenants_.at(job.tenant);
  job.number = tenant.oldest_first.front();
  tenant.oldest_first.pop_front();
  tenant.running = job.number;
  waiting_.erase(job);
  return job;
}

void ReplayQueue::Finish(const JobId& job) {
  Tenant& tenant = tenants_.at(job.tenant);
  tenant.running.reset();
  if (tenant.oldest_first.empty()) {
    tenants_.erase(job.tenant);
  } else {
    ready_.insert(job.tenant);
  }
}

}  // namespace faultline::coordinator
