#include "coordinator/archive/upload_references.h"

#include <google/protobuf/descriptor.h>

#include <utility>
#include <vector>

#include "common/ids.h"

namespace faultline::coordinator {

void CollectDigests(const google::protobuf::Message& record, std::set<std::string>& digests) {
  using google::protobuf::FieldDescriptor;
  constexpr std::size_t kDigestLength = 64;

  const google::protobuf::Reflection& reflection = *record.GetReflection();
  std::vector<const FieldDescriptor*> fields;
  reflection.ListFields(record, &fields);
  for (const FieldDescriptor* field : fields) {
    const bool repeated = field->is_repeated();
    const int count = repeated ? reflection.FieldSize(record, field) : 1;
    for (int i = 0; i < count; ++i) {
      if (field->type() == FieldDescriptor::TYPE_MESSAGE) {
        CollectDigests(repeated ? reflection.GetRepeatedMessage(record, field, i)
                                : reflection.GetMessage(record, field),
                       digests);
      } else if (field->type() == FieldDescriptor::TYPE_STRING) {
        std::string text = repeated ? reflection.GetRepeatedString(record, field, i)
                                    : reflection.GetString(record, field);
        if (IsHex(text, kDigestLength)) digests.insert(std::move(text));
      }
    }
  }
}

}  // namespace faultline::coordinator
