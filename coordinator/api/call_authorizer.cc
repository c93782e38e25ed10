#include "coordinator/api/call_authorizer.h"

#include "common/clock.h"
#include "common/ids.h"
#include "common/overload.h"

namespace faultline::coordinator {

absl::StatusOr<Caller> CallAuthorizer::Admit(const Credentials& credentials, Access access) {
  ASSIGN_OR_RETURN(Caller caller, Check(credentials, access));
  // Runners are not rate-limited: their leases pace their calls, and a refusal would lose work.
  if (access == Access::kRunner) return caller;
  // The event loop must be deterministic, so it derives new ids and secrets from these random
  // digits.
  caller.entropy = RandomHex(kEntropyBytes);
  if (sole_caller_) return caller;

  const absl::MutexLock lock(&mutex_);
  if (limiter_.Admit(caller.tenant, SteadyNow())) return caller;
  return Overloaded("the tenant is over its request rate");
}

absl::StatusOr<Caller> CallAuthorizer::Check(const Credentials& credentials, Access access) const {
  ASSIGN_OR_RETURN(Caller caller,
                   sole_caller_ ? *sole_caller_ : Authenticate(store_, credentials, Now().wall));
  RETURN_IF_ERROR(Authorize(caller, access));
  return caller;
}

}  // namespace faultline::coordinator
