// The steps that migrations.cc lists. Each must be safe to repeat after any of its commits, and
// must skip damaged records.
#pragma once

#include <string>

#include "coordinator/store/records.h"

namespace faultline::coordinator {

// Sets each join token's creator and the runner that spent it, from the audit log. Revokes the
// tokens whose creators are no longer allowed to make them.
absl::Status RecordJoinTokenHistory(Store& store);

// Renames each repository to the CanonicalRepository of its address, in every record that refers to
// it.
absl::Status RenameRepositories(Store& store);

// Rewrites each pin whose host is an IP address in the spelling that the URL parser produces. A pin
// names a repository whose jobs must stay on its tenant's own runners.
absl::Status NormalizePins(Store& store);

// Calls `visit(key, record)` for each record under the prefix that is not damaged.
template <typename Record, typename Visit>
absl::Status VisitIntactRecords(const Reader& reader, const std::string& prefix, Visit visit) {
  return reader.Scan({.prefix = prefix}, [&visit](std::string_view key, std::string_view value) {
    absl::StatusOr<Record> record = ParseRecord<Record>(key, value);
    if (record.ok()) visit(key, *record);
    return true;
  });
}

}  // namespace faultline::coordinator
