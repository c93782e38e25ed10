// Reading typed records. One that does not parse is DataLoss.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/text.h"
#include "coordinator/store/store.h"

namespace faultline::coordinator {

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

template <typename Record>
absl::StatusOr<std::vector<Record>> GetRecords(const Reader& reader, const Range& range) {
  std::vector<Record> records;
  absl::Status damage;
  RETURN_IF_ERROR(reader.Scan(range, [&](std::string_view key, std::string_view value) {
    absl::StatusOr<Record> record = ParseRecord<Record>(key, value);
    damage = record.status();
    if (record.ok()) records.push_back(*std::move(record));
    return record.ok();
  }));
  RETURN_IF_ERROR(damage);
  return records;
}

}  // namespace faultline::coordinator
