// Streams a whole store, or one tenant's records, in messages of at most a few MiB. An error from
// `send` stops the stream and is returned.
#pragma once

#include <functional>
#include <string>

#include "coordinator/store/store.h"
#include "faultline/v1/archive_service.pb.h"

namespace faultline::coordinator {

absl::Status ReadBackup(const Reader& snapshot,
                        const std::function<absl::Status(const v1::BackupResponse&)>& send);

absl::Status ExportTenant(const Reader& snapshot, const std::string& tenant,
                          const std::function<absl::Status(const v1::ExportTenantResponse&)>& send);

}  // namespace faultline::coordinator
