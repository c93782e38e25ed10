// Reads Protobuf records from the store. A record that does not parse gives DataLoss.
#pragma once

#include <google/protobuf/message.h>

#include <optional>
#include <string>
#include <vector>

#include "common/text.h"
#include "coordinator/store/store.h"

namespace faultline::coordinator {

// True if the error comes from the store or a damaged record, rather than from a refused request.
inline bool IsStoreFailure(const absl::Status& status) {
  return absl::IsInternal(status) || absl::IsDataLoss(status);
}

// Parses a record. Protobuf writes a string with invalid UTF-8 but refuses to read it back, so this
// escapes such bytes with EscapeBytes instead of failing.
absl::Status ParseRecord(std::string_view key, std::string_view value,
                         google::protobuf::Message& record);

template <typename Record>
absl::StatusOr<Record> ParseRecord(std::string_view key, std::string_view value) {
  Record record;
  RETURN_IF_ERROR(ParseRecord(key, value, record));
  return record;
}

// Use this as the record type of a scan whose visitor parses the bytes itself.
using Unparsed = std::string_view;

template <>
inline absl::StatusOr<Unparsed> ParseRecord(std::string_view /*key*/, std::string_view value) {
  return value;
}

template <typename Record>
absl::StatusOr<std::optional<Record>> GetRecord(const Reader& reader, const std::string& key) {
  ASSIGN_OR_RETURN(const std::optional<std::string> value, reader.Get(key));
  if (!value) return std::nullopt;
  return ParseRecord<Record>(key, *value);
}

// Like GetRecord, but returns NotFound, "there is no <what>", if the record is missing.
template <typename Record>
absl::StatusOr<Record> RequireRecord(const Reader& reader, const std::string& key,
                                     std::string_view what) {
  ASSIGN_OR_RETURN(std::optional<Record> record, GetRecord<Record>(reader, key));
  if (!record) return Error(absl::StatusCode::kNotFound, "there is no {}", Truncate(what, 200));
  return *std::move(record);
}

// Calls `visit(key, record)` for each record. `visit` returns whether to continue, or an error,
// which ends the scan and is returned.
template <typename Record, typename Visit>
absl::Status ScanRecords(const Reader& reader, const Range& range, Visit visit) {
  absl::StatusOr<bool> keep_going = true;
  RETURN_IF_ERROR(reader.Scan(range, [&](std::string_view key, std::string_view value) {
    absl::StatusOr<Record> record = ParseRecord<Record>(key, value);
    keep_going =
        record.ok() ? absl::StatusOr<bool>(visit(key, *std::move(record))) : record.status();
    return keep_going.value_or(false);
  }));
  return keep_going.status();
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
