#include "common/symptoms.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "common/ids.h"
#include "common/text.h"

namespace faultline {
namespace {

constexpr std::size_t kDigestLength = 8;

// All that is left of a withheld excerpt.
constexpr std::string_view kRefusalNote = "The code turns down an argument or a name.\n";
constexpr std::string_view kLoadErrorNote = "The output tells of a syntax or import error.\n";
constexpr std::string_view kMissingFileNote = "There is no such file.\n";

// The digest of a digest is itself.
std::string DigestOf(std::string_view name) {
  const bool done = name.empty() || (name.starts_with('#') && IsHex(name.substr(1), kDigestLength));
  return done ? std::string(name) : '#' + Sha256(name).substr(0, kDigestLength);
}

}  // namespace

std::string_view MissingName(const v1::Symptom& symptom) {
  // A `__getattr__` often gives the name as its whole message.
  const auto is_name_part = [](char c) { return absl::ascii_isalnum(c) || c == '_'; };
  const bool bare =
      symptom.type() == "AttributeError" && std::ranges::all_of(symptom.message(), is_name_part);
  return bare ? symptom.message() : symptom.missing_name();
}

bool IsSameName(std::string_view one, std::string_view other) {
  return DigestOf(one) == DigestOf(other);
}

bool IsRefusal(const v1::Symptom& symptom) {
  if (symptom.message() == kWithheld) return Contains(symptom.excerpt(), kRefusalNote);
  if (symptom.type() == "TypeError" && Contains(symptom.message(), "argument")) return true;
  return std::ranges::any_of(Lines(symptom.excerpt()), [](std::string_view line) {
    return line.starts_with('>') && Contains(line, " raise AttributeError");
  });
}

bool PrintedALoadError(const v1::Symptom& symptom) {
  if (symptom.message() == kWithheld) return Contains(symptom.excerpt(), kLoadErrorNote);
  constexpr std::array kErrors = {"SyntaxError", "IndentationError", "ImportError",
                                  "ModuleNotFoundError", "MODULE_NOT_FOUND"};
  return std::ranges::any_of(kErrors,
                             [&](const char* error) { return Contains(symptom.excerpt(), error); });
}

bool TellsOfAMissingFile(const v1::Symptom& symptom) {
  return Contains(absl::AsciiStrToLower(symptom.message() + symptom.excerpt()), "no such file");
}

v1::Symptom WithoutWords(const v1::Symptom& symptom) {
  v1::Symptom bare;
  bare.set_type(symptom.type());
  bare.set_location(symptom.location());
  bare.set_message(std::string(kWithheld));
  bare.set_missing_name(DigestOf(MissingName(symptom)));
  if (IsRefusal(symptom)) bare.mutable_excerpt()->append(kRefusalNote);
  if (PrintedALoadError(symptom)) bare.mutable_excerpt()->append(kLoadErrorNote);
  if (TellsOfAMissingFile(symptom)) bare.mutable_excerpt()->append(kMissingFileNote);
  return bare;
}

}  // namespace faultline
