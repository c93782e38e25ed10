// Redacts symptoms (descriptions of how a test failed), and compares names in them whether or not
// they are redacted.
#pragma once

#include <string>
#include <string_view>

#include "faultline/v1/run.pb.h"

namespace faultline {

// The placeholder that a runner sends instead of text if it was started with --withhold, which
// keeps source code and test output from the coordinator.
inline constexpr std::string_view kWithheld = "(withheld by the runner)";

// The limit on the length of Fix.added_names, the list of identifiers that a fix adds.
inline constexpr int kMaxAddedNames = 2000;

// Returns a short hash of `name`, ignoring leading and trailing punctuation, so `open?` and `$rate`
// hash like `open` and `rate`. Returns `name` unchanged if it is empty or already hashed.
std::string NameDigest(std::string_view name);

// Compares two names, each of which may be plain or hashed by NameDigest.
bool IsSameName(std::string_view one, std::string_view other);

// Returns a copy of `symptom` that quotes no text from the repository. It keeps only the error's
// type, its location and the enum fields. If the error said that a name was missing, the copy has
// that name's hash.
v1::Symptom RedactSymptom(const v1::Symptom& symptom);

}  // namespace faultline
