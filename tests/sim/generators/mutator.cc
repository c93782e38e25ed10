#include "tests/sim/generators/mutator.h"

#include <google/protobuf/descriptor.h>

#include <array>
#include <cstdint>
#include <limits>
#include <string_view>

namespace faultline::sim {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::Reflection;
using namespace std::string_view_literals;

// A larger element is copied only once, so that one mutation cannot add many megabytes.
constexpr std::size_t kMaxBytesCopiedOften = 500;

constexpr std::array kOddTexts = {""sv,   " "sv,      "0"sv,    "1"sv,    "2"sv,          "-1"sv,
                                  "/"sv,  "../.."sv,  "a/b"sv,  "."sv,    "{}"sv,         "%s"sv,
                                  "\n"sv, "\x1b[m"sv, "a\0b"sv, "a::b"sv, "\U0010FE80"sv, "*"sv};
constexpr std::array kWideCharacters = {"é"sv, "€"sv, "\U0001F41B"sv};

// Narrower fields take the low bits. 1.7e12 is a timestamp mistakenly given in milliseconds.
constexpr auto kOddNumbers = std::to_array<int64_t>(
    {0, 1, 2, 3, -1, 1000, 1'000'000'000, 1'700'000'000'000, std::numeric_limits<int32_t>::max(),
     std::numeric_limits<int64_t>::max(), std::numeric_limits<int64_t>::min()});

bool IsText(const FieldDescriptor& field) {
  return field.cpp_type() == FieldDescriptor::CPPTYPE_STRING;
}

bool IsMessage(const FieldDescriptor& field) {
  return field.cpp_type() == FieldDescriptor::CPPTYPE_MESSAGE;
}

std::vector<const FieldDescriptor*> FieldsSetIn(const Message& message) {
  std::vector<const FieldDescriptor*> fields;
  message.GetReflection()->ListFields(message, &fields);
  return fields;
}

class Mutator {
 public:
  Mutator(const MutationOptions& options, Rng& rng)
      : options_(options), rng_(rng), words_(options.words) {}

  void Run(Message& root) {
    Collect(root);
    if (!targets_.empty()) ChangeFields(*rng_.OneOf(targets_), rng_.Between(1, 4));
  }

 private:
  // Maps are left out, as their order differs from run to run.
  void Collect(Message& message) {
    targets_.insert(targets_.end(), message.GetDescriptor()->field_count(), &message);
    const Reflection& reflection = *message.GetReflection();
    for (const FieldDescriptor* field : FieldsSetIn(message)) {
      if (field->is_map()) continue;
      const bool is_word = field->type() == FieldDescriptor::TYPE_STRING;
      if (!field->is_repeated()) {
        if (is_word) words_.push_back(reflection.GetString(message, field));
        if (IsMessage(*field)) Collect(*reflection.MutableMessage(&message, field));
        continue;
      }
      for (int i = 0; i < reflection.FieldSize(message, field); ++i) {
        if (is_word) words_.push_back(reflection.GetRepeatedString(message, field, i));
        if (IsMessage(*field)) Collect(*reflection.MutableRepeatedMessage(&message, field, i));
      }
    }
  }

  void ChangeFields(Message& message, int count) {
    const auto& type = *message.GetDescriptor();
    for (; count > 0 && type.field_count() > 0; --count) {
      const FieldDescriptor& field = *type.field(rng_.Between(0, type.field_count() - 1));
      if (rng_.Percent(10)) {
        message.GetReflection()->ClearField(&message, &field);
      } else if (field.is_repeated()) {
        ChangeList(message, field);
      } else {
        Set(message, field);
      }
    }
  }

  void Set(Message& message, const FieldDescriptor& field) {
    const Reflection& reflection = *message.GetReflection();
    const int64_t number = rng_.OneOf(kOddNumbers);
    switch (field.cpp_type()) {
      case FieldDescriptor::CPPTYPE_MESSAGE:
        return ChangeFields(*reflection.MutableMessage(&message, &field), rng_.Between(0, 3));
      case FieldDescriptor::CPPTYPE_STRING:
        return reflection.SetString(&message, &field, AnyText());
      case FieldDescriptor::CPPTYPE_BOOL:
        return reflection.SetBool(&message, &field, !reflection.GetBool(message, &field));
      case FieldDescriptor::CPPTYPE_ENUM:
        // The upper bound is one past the last value that the schema defines.
        return reflection.SetEnumValue(&message, &field,
                                       rng_.Between(0, field.enum_type()->value_count()));
      case FieldDescriptor::CPPTYPE_INT32:
        return reflection.SetInt32(&message, &field, static_cast<int32_t>(number));
      case FieldDescriptor::CPPTYPE_UINT32:
        return reflection.SetUInt32(&message, &field, static_cast<uint32_t>(number));
      case FieldDescriptor::CPPTYPE_INT64:
        return reflection.SetInt64(&message, &field, number);
      case FieldDescriptor::CPPTYPE_UINT64:
        return reflection.SetUInt64(&message, &field, static_cast<uint64_t>(number));
      case FieldDescriptor::CPPTYPE_DOUBLE:
        return reflection.SetDouble(&message, &field, static_cast<double>(number));
      case FieldDescriptor::CPPTYPE_FLOAT:
        return reflection.SetFloat(&message, &field, static_cast<float>(number));
    }
  }

  void ChangeList(Message& message, const FieldDescriptor& field) {
    const Reflection& reflection = *message.GetReflection();
    const int size = reflection.FieldSize(message, &field);
    if (size == 0 || field.is_map() || rng_.Percent(40)) return Add(message, field);
    const int index = rng_.Between(0, size - 1);
    if (rng_.Percent(60)) return Copy(message, field, index);
    reflection.SwapElements(&message, &field, index, size - 1);
    if (rng_.Percent(70)) reflection.RemoveLast(&message, &field);
  }

  // Adds an element. Lists of numbers are not handled, because no request or result has one.
  void Add(Message& message, const FieldDescriptor& field) {
    const Reflection& reflection = *message.GetReflection();
    if (IsText(field)) reflection.AddString(&message, &field, AnyText());
    if (!IsMessage(field)) return;
    Message& added = *reflection.AddMessage(&message, &field);
    if (!field.is_map()) return ChangeFields(added, rng_.Between(0, 3));
    Set(added, *added.GetDescriptor()->map_key());
    Set(added, *added.GetDescriptor()->map_value());
  }

  // Adds one exact copy of an element, or many whose texts are numbered.
  void Copy(Message& message, const FieldDescriptor& field, int index) {
    if (!IsText(field) && !IsMessage(field)) return;
    const Reflection& reflection = *message.GetReflection();
    const std::size_t bytes =
        IsText(field) ? reflection.GetRepeatedString(message, &field, index).size()
                      : reflection.GetRepeatedMessage(message, &field, index).ByteSizeLong();
    const bool many = rng_.Percent(15) && bytes <= kMaxBytesCopiedOften;
    for (int number = 0; number < (many ? options_.max_copies : 1); ++number) {
      const std::string suffix = many ? std::to_string(number) : "";
      if (IsText(field)) {
        reflection.AddString(&message, &field,
                             reflection.GetRepeatedString(message, &field, index) + suffix);
        continue;
      }
      Message& copy = *reflection.AddMessage(&message, &field);
      copy.CopyFrom(reflection.GetRepeatedMessage(message, &field, index));
      AppendToTexts(copy, suffix);
    }
  }

  static void AppendToTexts(Message& message, const std::string& suffix) {
    const Reflection& reflection = *message.GetReflection();
    for (const FieldDescriptor* field : FieldsSetIn(message)) {
      if (!IsText(*field) || field->is_repeated()) continue;
      reflection.SetString(&message, field, reflection.GetString(message, field) + suffix);
    }
  }

  std::string AnyText() {
    if (!words_.empty() && rng_.Percent(40)) return rng_.OneOf(words_);
    if (rng_.Percent(50)) return std::string(rng_.OneOf(kOddTexts));

    // Use multi-byte characters, so that truncating at any byte is likely to split one.
    const int max = rng_.Percent(80) ? 60 : options_.max_text_bytes;
    const auto bytes = static_cast<std::size_t>(rng_.Between(1, max));
    std::string text(rng_.Between(0, 3), 'a');
    const std::string_view character = rng_.OneOf(kWideCharacters);
    while (text.size() < bytes) text += character;
    return text;
  }

  const MutationOptions& options_;
  Rng& rng_;
  std::vector<std::string> words_;
  // Each message appears once for each field of its type, which weights the random choice.
  std::vector<Message*> targets_;
};

}  // namespace

void Mutate(Message& message, const MutationOptions& options, Rng& rng) {
  Mutator(options, rng).Run(message);
}

}  // namespace faultline::sim
