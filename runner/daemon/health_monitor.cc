#include "runner/daemon/health_monitor.h"

#include "common/logging.h"
#include "common/status.h"
#include "common/text.h"

namespace faultline::runner {

std::string HealthMonitor::problem() const {
  const absl::MutexLock lock(&mutex_);
  return problem_;
}

bool HealthMonitor::Check(bool thoroughly) {
  const absl::MutexLock check_lock(&checking_);
  absl::Status status = checks_.quick ? checks_.quick() : absl::OkStatus();
  if (status.ok() && thoroughly && checks_.thorough) status = checks_.thorough();

  const absl::MutexLock lock(&mutex_);
  const bool was_healthy = problem_.empty();
  problem_ = Truncate(EscapeBytes(MessageOf(status)), 900);
  if (was_healthy && !status.ok()) Log(LogLevel::kError, "taking no work: {}", problem_);
  if (!was_healthy && status.ok()) Log(LogLevel::kInfo, "healthy again; taking work");
  return status.ok();
}

}  // namespace faultline::runner
