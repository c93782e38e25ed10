// Verifying an evidence bundle (a signed export of tests, jobs and results) offline.
#pragma once

#include <istream>
#include <string>

#include "common/status.h"
#include "faultline/v1/evidence_service.pb.h"

namespace faultline::coordinator {

// Verifies a bundle using only its own bytes. `trusted_key` is the public key that must have signed
// it, or empty to accept any key. Returns InvalidArgument if the input is not a bundle, or has a
// later format version.
absl::StatusOr<v1::EvidenceReport> VerifyEvidence(std::istream& input,
                                                  const std::string& trusted_key);

}  // namespace faultline::coordinator
