#include "coordinator/store/records.h"

#include <google/protobuf/unknown_field_set.h>

namespace faultline::coordinator {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::UnknownField;

// Escapes invalid UTF-8 in the string fields of a serialized message. Returns false if the bytes
// are not a valid message.
bool EscapeInvalidText(std::string& wire, const google::protobuf::Descriptor& type) {
  google::protobuf::UnknownFieldSet fields;
  if (!fields.ParseFromString(wire)) return false;
  for (int index = 0; index < fields.field_count(); ++index) {
    UnknownField& stored = *fields.mutable_field(index);
    const FieldDescriptor* field = type.FindFieldByNumber(stored.number());
    if (field == nullptr || stored.type() != UnknownField::TYPE_LENGTH_DELIMITED) continue;

    std::string& bytes = *stored.mutable_length_delimited();
    if (field->type() == FieldDescriptor::TYPE_STRING) {
      bytes = EscapeBytes(UnescapeBytes(bytes));
    } else if (field->message_type() != nullptr) {
      if (!EscapeInvalidText(bytes, *field->message_type())) return false;
    }
  }
  return fields.SerializeToString(&wire);
}

}  // namespace

absl::Status ParseRecord(std::string_view key, std::string_view value,
                         google::protobuf::Message& record) {
  if (record.ParseFromArray(value.data(), static_cast<int>(value.size()))) return absl::OkStatus();
  std::string wire(value);
  if (EscapeInvalidText(wire, *record.GetDescriptor()) && record.ParseFromString(wire)) {
    return absl::OkStatus();
  }
  return Error(absl::StatusCode::kDataLoss, "the stored record {} is damaged", Printable(key));
}

}  // namespace faultline::coordinator
