// Reading typed records. One that does not parse is DataLoss.
#pragma once

#include <google/protobuf/message.h>

#include <optional>
#include <string>
#include <vector>

#include "common/text.h"
#include "coordinator/store/store.h"

namespace faultline::coordinator {

// Whether an error is the store's or a record's, and not a refusal of what a caller asked.
inline bool IsStoreFailure(const absl::Status& status) {
  return absl::IsInternal(status) || absl::IsDataLoss(status);
}

// Protobuf writes text that is not UTF-8, and then refuses to parse it. Such bytes are read as
// EscapeBytes spells them.
absl::Status ParseRecord(std::string_view key, std::string_view value,
                         google::protobuf::Message& record);

template <typename Record>
absl::StatusOr<Record> ParseRecord(std::string_view key, std::string_view value) {
  Record record;
  RETURN_IF_ERROR(ParseRecord(key, value, record));
  return record;
}

// As the type of record for a scan whose visitor parses the bytes itself.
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

// NotFound if it is missing: "there is no <what>".
template <typename Record>
absl::StatusOr<Record> RequireRecord(const Reader& reader, const std::string& key,
                                     std::string_view what) {
  ASSIGN_OR_RETURN(std::optional<Record> record, GetRecord<Record>(reader, key));
  if (!record) return Error(absl::StatusCode::kNotFound, "there is no {}", Truncate(what, 200));
  return *std::move(record);
}

// `visit(key, record)` returns whether to go on, or an error.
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
