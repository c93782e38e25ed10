#pragma once

#include <istream>
#include <string>

#include "common/status.h"
#include "faultline/v1/evidence_service.pb.h"

namespace faultline::coordinator {

// Checks a bundle with nothing but its own bytes. `trusted_key` is the public key that must have
// signed it, or empty for any. Bad input if it is no bundle, or one of a later version.
absl::StatusOr<v1::EvidenceReport> VerifyEvidence(std::istream& input,
                                                  const std::string& trusted_key);

}  // namespace faultline::coordinator
