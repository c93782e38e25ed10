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

      NeedingDisk(InLoop(kMember, CreateIncident)),
      NeedingDisk(InLoop(kMember, UpdateIncident)),
      Direct(kViewer, GetIncident),
      Direct(kViewer, ListIncidents),
      Direct(kViewer, ListTrials),

      Direct(kViewer, GetTest),
      Direct(kViewer, ListTests),
      Direct(kViewer, ReadTestFile),
      InLoop(kAdmin, QuarantineTest),
      InLoop(kAdmin, ReleaseTest),
      NeedingDisk(InLoop(kMember, ExamineTest)),

      Direct(kViewer, GetChecks),
      InLoop(kAdmin, OverrideGuard),
      InLoop(kMember, AcceptGate),

      Direct(kViewer, ListActivity),
  };
}

}  // namespace faultline::coordinator
