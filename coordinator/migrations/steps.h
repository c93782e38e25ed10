// The steps that migrations.cc lists. Each must be safe to run again after any of its commits, and
// must leave a damaged record as it is and go on.
#pragma once

#include <string>

#include "coordinator/store/records.h"

namespace faultline::coordinator {

// Takes both from the audit log, and revokes the tokens whose makers could no longer make them.
absl::Status RecordJoinTokenHistory(Store& store);

// Gives each repository the name of the address that it is cloned from, in all that refers to it.
absl::Status RenameRepositories(Store& store);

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
