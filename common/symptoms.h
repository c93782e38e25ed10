// Comparing the names in symptoms, whether or not a runner has withheld them.
#pragma once

#include <string>
#include <string_view>

#include "faultline/v1/run.pb.h"

namespace faultline {

// Stands where a runner has kept the text to itself.
inline constexpr std::string_view kWithheld = "(withheld by the runner)";

// Fix.added_names is cut off at this many.
inline constexpr int kMaxAddedNames = 2000;

// A short hash of the name without any punctuation at its ends, so that `open?` and `$rate` hash
// as `open` and `rate` do. An empty name or a hash is returned as it is.
std::string NameDigest(std::string_view name);

// Either of the two may be a digest.
bool IsSameName(std::string_view one, std::string_view other);

// The typed fields, the location and a digest of the missing name.
v1::Symptom RedactSymptom(const v1::Symptom& symptom);

}  // namespace faultline
