#include "common/symptoms.h"

#include "absl/strings/ascii.h"
#include "common/ids.h"

namespace faultline {
namespace {

constexpr std::size_t kDigestLength = 8;

std::string_view WithoutPunctuation(std::string_view name) {
  const auto is_punctuation = [](char c) { return absl::ascii_ispunct(c) && c != '_'; };
  while (!name.empty() && is_punctuation(name.front())) name.remove_prefix(1);
  while (!name.empty() && is_punctuation(name.back())) name.remove_suffix(1);
  return name;
}

bool IsDigest(std::string_view name) {
  return name.starts_with('#') && IsHex(name.substr(1), kDigestLength);
}

}  // namespace

std::string NameDigest(std::string_view name) {
  if (name.empty() || IsDigest(name)) return std::string(name);
  return '#' + Sha256(WithoutPunctuation(name)).substr(0, kDigestLength);
}

bool IsSameName(std::string_view one, std::string_view other) {
  if (one.empty() || other.empty() || IsDigest(one) || IsDigest(other)) {
    return NameDigest(one) == NameDigest(other);
  }
  return WithoutPunctuation(one) == WithoutPunctuation(other);
}

v1::Symptom RedactSymptom(const v1::Symptom& symptom) {
  v1::Symptom redacted;
  redacted.set_type(symptom.type());
  redacted.set_location(symptom.location());
  redacted.set_message(std::string(kWithheld));
  redacted.set_missing_name(NameDigest(symptom.missing_name()));
  redacted.set_missing(symptom.missing());
  redacted.set_origin(symptom.origin());
  return redacted;
}

}  // namespace faultline
