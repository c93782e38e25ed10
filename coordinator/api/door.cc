#include "coordinator/api/door.h"

#include "common/clock.h"
#include "common/ids.h"
#include "common/limits.h"

namespace faultline::coordinator {

absl::StatusOr<Caller> Door::Admit(const Credentials& credentials, Access access) {
  ASSIGN_OR_RETURN(Caller caller, Check(credentials, access));
  // A runner's calls are paced by its leases, and refusing them would only lose work.
  if (access == Access::kRunner) return caller;
  caller.entropy = RandomHex(kEntropyBytes);
  if (everyone_) return caller;

  const absl::MutexLock lock(&mutex_);
  if (limiter_.Admit(caller.tenant, SteadyNow())) return caller;
  return absl::ResourceExhaustedError(std::string(kTooManyRequests));
}

absl::StatusOr<Caller> Door::Check(const Credentials& credentials, Access access) const {
  ASSIGN_OR_RETURN(Caller caller,
                   everyone_ ? *everyone_ : Authenticate(store_, credentials, Now().wall));
  RETURN_IF_ERROR(Authorize(caller, access));
  return caller;
}

}  // namespace faultline::coordinator
