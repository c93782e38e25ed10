// MemoryService.

#include "coordinator/api/method.h"
#include "coordinator/memory/checks.h"
#include "coordinator/memory/errands.h"
#include "coordinator/memory/incidents.h"
#include "coordinator/memory/keys.h"
#include "coordinator/memory/settings.h"
#include "coordinator/memory/tests.h"
#include "coordinator/store/pages.h"

namespace faultline::coordinator {
namespace {

template <typename Request>
absl::Status CheckDisk(const Request& /*request*/, const Backend& backend) {
  return backend.check_disk();
}

absl::StatusOr<v1::ListActivityResponse> ListActivity(const Caller& caller,
                                                      const v1::ListActivityRequest& request,
                                                      const Reader& store) {
  return ReadPage(store, {.prefix = keys::Feed(caller.tenant), .descending = true}, request,
                  &v1::ListActivityResponse::add_events);
}

}  // namespace

std::vector<Method> MemoryMethods() {
  using enum Access;
  return {
      Direct(kViewer, GetLabs),
      InLoop(kAdmin, UpdateLabs),
      InLoop(kAdmin, SetRepository),
      Direct(kViewer, ListRepositories),

      InLoop(kMember, CreateIncident, CheckDisk),
      InLoop(kMember, UpdateIncident),
      Direct(kViewer, GetIncident),
      Direct(kViewer, ListIncidents),
      Direct(kViewer, ListTrials),

      Direct(kViewer, GetTest),
      Direct(kViewer, ListTests),
      Direct(kViewer, ReadTestFile),
      InLoop(kAdmin, QuarantineTest),
      InLoop(kAdmin, ReleaseTest),
      InLoop(kMember, ExamineTest, CheckDisk),

      Direct(kViewer, GetChecks),
      InLoop(kAdmin, OverrideGuard),
      InLoop(kMember, AcceptGate),

      Direct(kViewer, ListActivity),
  };
}

}  // namespace faultline::coordinator
