// Reading typed records. One that does not parse is DataLoss.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/text.h"
#include "coordinator/store/store.h"

namespace faultline::coordinator {

// Whether an error is the store's, and not a refusal of what a caller asked.
inline bool IsStoreFailure(const absl::Status& status) {
  return absl::IsInternal(status) || absl::IsDataLoss(status);
}

template <typename Record>
absl::StatusOr<Record> ParseRecord(std::string_view key, std::string_view value) {
  Record record;
  if (!record.ParseFromArray(value.data(), static_cast<int>(value.size()))) {
    return Error(absl::StatusCode::kDataLoss, "the stored record {} is damaged", Printable(key));
  }
  return record;
}

template <typename Record>
absl::StatusOr<std::optional<Record>> GetRecord(const Reader& reader, const std::string& key) {
  ASSIGN_OR_RETURN(const std::optional<std::string> value, reader.Get(key));
  if (!value) return std::nullopt;
  return ParseRecord<Record>(key, *value);
}

// NotFound if it is missing: "there is no <what>".
template <typename Record>
absl::StatusOr<Record> NeedRecord(const Reader& reader, const std::string& key,
                                  std::string_view what) {
  ASSIGN_OR_RETURN(std::optional<Record> record, GetRecord<Record>(reader, key));
  if (!record) return Error(absl::StatusCode::kNotFound, "there is no {}", Truncate(what, 200));
  return *std::move(record);
}

// `visit(key, record)` returns whether to go on, or an error.
template <typename Record, typename Visit>
absl::Status ScanRecords(const Reader& reader, const Range& range, Visit visit) {
  absl::StatusOr<bool> go_on = true;
  RETURN_IF_ERROR(reader.Scan(range, [&](std::string_view key, std::string_view value) {
    absl::StatusOr<Record> record = ParseRecord<Record>(key, value);
    go_on = record.ok() ? absl::StatusOr<bool>(visit(key, *std::move(record))) : record.status();
    return go_on.value_or(false);
  }));
  return go_on.status();
}

template <typename Record>
absl::StatusOr<std::vector<Record>> GetRecords(const Reader& reader, const Range& range) {
  std::vector<Record> records;
  RETURN_IF_ERROR(ScanRecords<Record>(reader, range, [&](std::string_view /*key*/, Record record) {
    records.push_back(std::move(record));
    return true;
  }));
  return records;
}

}  // namespace faultline::coordinator
