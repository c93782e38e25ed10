// Shows the result of verifying or exporting an evidence bundle.
#pragma once

#include <string>

#include "cli/view/page.h"
#include "faultline/v1/evidence_service.pb.h"

namespace faultline::cli {

Page VerifiedPage(const v1::EvidenceReport& report);
Page ExportedPage(const v1::EvidenceReport& report, const std::string& file);

}  // namespace faultline::cli
