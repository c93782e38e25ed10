#include "common/capabilities.h"

#include <fmt/core.h>
#include <google/protobuf/descriptor.h>

#include <set>

namespace faultline {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

using Names = std::set<std::string_view>;

void CollectKnown(const Descriptor& message, Names& names) {
  for (int i = 0; i < message.field_count(); ++i) {
    const FieldDescriptor& field = *message.field(i);
    if (!names.insert(field.full_name()).second) continue;
    if (field.message_type() != nullptr) CollectKnown(*field.message_type(), names);
    if (const auto* type = field.enum_type()) {
      for (int v = 0; v < type->value_count(); ++v) names.insert(type->value(v)->full_name());
    }
  }
}

void CollectUsed(const Message& message, Names& names) {
  const auto& reflection = *message.GetReflection();
  std::vector<const FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);

  for (const FieldDescriptor* field : fields) {
    names.insert(field->full_name());
    const bool is_message = field->message_type() != nullptr && !field->is_map();
    const bool is_enum = field->enum_type() != nullptr;
    if (!field->is_repeated()) {
      if (is_message) CollectUsed(reflection.GetMessage(message, field), names);
      if (is_enum) names.insert(reflection.GetEnum(message, field)->full_name());
      continue;
    }
    for (int i = 0; i < reflection.FieldSize(message, field); ++i) {
      if (is_message) CollectUsed(reflection.GetRepeatedMessage(message, field, i), names);
      if (is_enum) names.insert(reflection.GetRepeatedEnum(message, field, i)->full_name());
    }
  }
}

}  // namespace

std::vector<std::string> KnownCapabilities() {
  Names names;
  CollectKnown(*v1::Task::descriptor(), names);
  return {names.begin(), names.end()};
}

std::vector<std::string> CapabilitiesNeededBy(const v1::Task& task) {
  const v1::Project& project = task.run().project();
  std::set<std::string> offers;
  if (!project.toolchain().empty()) offers.insert(ToolchainCapability(project.toolchain()));
  for (const std::string& fixture : project.fixtures()) offers.insert(FixtureCapability(fixture));
  if (task.has_draft()) offers.emplace(kModelCapability);

  Names names(offers.begin(), offers.end());
  CollectUsed(task, names);
  return {names.begin(), names.end()};
}

std::string ToolchainCapability(std::string_view name) {
  return fmt::format("toolchain:{}", name);
}

std::string FixtureCapability(std::string_view name) {
  return fmt::format("fixture:{}", name);
}

bool IsOffer(std::string_view capability) {
  return capability.find(':') != std::string_view::npos;
}

}  // namespace faultline
