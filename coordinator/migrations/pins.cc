#include "coordinator/core/repository_name.h"
#include "coordinator/loop/commit.h"
#include "coordinator/migrations/steps.h"

namespace faultline::coordinator {

// A pin is a `host/path` or an absolute path. It names repositories whose jobs may run only on the
// tenant's own runners. This rewrites each pin's host as the URL parser spells it.
absl::Status NormalizePins(Store& store) {
  return CommitChange(store, [&store](Batch& batch) {
    const auto normalize = [&batch](std::string_view key, v1::Tenant& tenant) {
      if (tenant.pinned_repositories().empty()) return;
      for (std::string& pin : *tenant.mutable_pinned_repositories()) {
        const std::string host = pin.substr(0, pin.find('/'));
        if (!host.empty()) pin.replace(0, host.size(), LooseRepositoryName(host));
      }
      batch.Put(std::string(key), tenant);
    };
    return VisitIntactRecords<v1::Tenant>(store, keys::kAllTenants, normalize);
  });
}

}  // namespace faultline::coordinator
