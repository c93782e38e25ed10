// What plans read from a symptom's words, and how a runner says as much without sending them.
#pragma once

#include <string>
#include <string_view>

#include "faultline/v1/run.pb.h"

namespace faultline {

// Stands where a runner has kept the text to itself.
inline constexpr std::string_view kWithheld = "(withheld by the runner)";

// The name whose absence is the complaint. Empty if there is none.
std::string_view MissingName(const v1::Symptom& symptom);

// Either of the two may come from a symptom without words, and so be a digest.
bool IsSameName(std::string_view one, std::string_view other);

// Whether the code turns down what it was asked for: an argument that it was handed, perhaps
// through several calls, or a name for which it raises the error itself.
bool IsRefusal(const v1::Symptom& symptom);

// With no report, a program that cannot load exits just as one whose check fails.
bool PrintedALoadError(const v1::Symptom& symptom);

bool TellsOfAMissingFile(const v1::Symptom& symptom);

// The type, the location and a digest of the missing name. The functions above read it as they do
// the original.
v1::Symptom WithoutWords(const v1::Symptom& symptom);

}  // namespace faultline
