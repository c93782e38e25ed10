// Shows the result of verifying or exporting an evidence bundle (a signed record of the stored
// tests and their jobs).
#pragma once

#include <string>

#include "cli/view/page.h"
#include "faultline/v1/evidence_service.pb.h"

namespace faultline::cli {

Page VerifiedPage(const v1::EvidenceReport& report);
Page ExportedPage(const v1::EvidenceReport& report, const std::string& file);

}  // namespace faultline::cli
