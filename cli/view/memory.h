// Shows incidents (recorded bugs), the test memory (the stored regression tests) and pre-merge
// checks.
#pragma once

#include <vector>

#include "cli/view/page.h"
#include "faultline/v1/job.pb.h"
#include "faultline/v1/memory_service.pb.h"

namespace faultline::cli {

// Adds to the page a line for each test that the ended job stored in the memory, and a line that
// lists the jobs which were started as a result.
void AddAdmissions(Page& page, const v1::Job& job);

// Returns a short page with an ended job's kind, verdict and reason.
Page BriefPage(const v1::Job& job);

Page IncidentPage(const v1::Incident& incident, const v1::ListTrialsResponse& history = {});
Page IncidentsPage(const v1::ListIncidentsResponse& list);
Page TestPage(const v1::MemoryTest& test, const v1::ListTrialsResponse& history = {});
Page TestsPage(const v1::ListTestsResponse& list);
Page ChecksPage(const v1::Checks& checks);

}  // namespace faultline::cli
