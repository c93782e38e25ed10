#include "coordinator/startup/format.h"

#include "coordinator/loop/commit.h"
#include "coordinator/store/keys.h"
#include "coordinator/store/records.h"

namespace faultline::coordinator {

absl::Status CheckFormat(const store::v1::Meta& meta) {
  if (meta.format_version() <= kFormatVersion) return absl::OkStatus();
  return Error(absl::StatusCode::kFailedPrecondition,
               "it was written by a newer version of Faultline (format {}, and this version reads "
               "up to {}). Upgrade Faultline, or choose another folder",
               meta.format_version(), kFormatVersion);
}

absl::StatusOr<store::v1::Meta> EnsureFormat(Store& store, uint64_t fresh_epoch) {
  ASSIGN_OR_RETURN(std::optional<store::v1::Meta> meta,
                   GetRecord<store::v1::Meta>(store, keys::kMeta));
  if (!meta) {
    meta.emplace().set_format_version(kFormatVersion);
    meta->set_epoch(fresh_epoch);
    v1::Tenant tenant;
    tenant.set_name(kDefaultTenant);
    tenant.set_state(v1::Tenant::STATE_ACTIVE);
    RETURN_IF_ERROR(
        CommitWrites(store, {{keys::kMeta, meta->SerializeAsString()},
                             {keys::Tenant(kDefaultTenant), tenant.SerializeAsString()}}));
  }
  RETURN_IF_ERROR(CheckFormat(*meta));
  if (meta->format_version() < kFormatVersion) {
    if (meta->migrating_from() == 0) meta->set_migrating_from(meta->format_version());
    meta->set_format_version(kFormatVersion);
    RETURN_IF_ERROR(CommitWrites(store, {{keys::kMeta, meta->SerializeAsString()}}));
  }
  return *std::move(meta);
}

}  // namespace faultline::coordinator
