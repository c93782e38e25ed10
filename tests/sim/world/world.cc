#include "tests/sim/world/world.h"

#include "common/ids.h"

namespace faultline::sim {

void World::Send(const std::function<void()>& deliver) {
  if (dice.Percent(weather.drop)) return timeline.Count("message dropped");
  int copies = 1;
  if (dice.Percent(weather.repeat)) {
    timeline.Count("message repeated");
    ++copies;
  }
  for (; copies > 0; --copies) {
    const bool late = dice.Percent(weather.delay);
    if (late) timeline.Count("message delayed");
    timeline.After(dice.UpTo(late ? kLongestDelay : absl::Milliseconds(40)), deliver);
  }
}

Caller World::Authenticated(const std::string& tenant, v1::Role role) {
  return {.tenant = tenant,
          .name = tenant + "/someone",
          .role = role,
          .entropy = Sha256(std::to_string(dice.Between(0, 1 << 30)))};
}

std::string NameOf(const JobId& job) {
  return fmt::format("{}/{}", job.tenant, job.number);
}

std::string NameOf(const v1::LeaseId& lease) {
  return fmt::format("{}/{}/{}#{}@{}", lease.tenant(), lease.job_id(), lease.task(),
                     lease.attempt(), lease.epoch());
}

}  // namespace faultline::sim
