// The memory on a page.
#pragma once

#include <vector>

#include "cli/view/page.h"
#include "faultline/v1/job.pb.h"
#include "faultline/v1/memory_service.pb.h"

namespace faultline::cli {

// What an ended job put into the memory, and the jobs that follow from that.
void AddAdmissions(Page& page, const v1::Job& job);

// An ended job's kind, verdict and reason.
Page BriefPage(const v1::Job& job);

Page IncidentPage(const v1::Incident& incident, const v1::ListTrialsResponse& history = {});
Page IncidentsPage(const v1::ListIncidentsResponse& list);
Page TestPage(const v1::MemoryTest& test, const v1::ListTrialsResponse& history = {});
Page TestsPage(const v1::ListTestsResponse& list);
Page ChecksPage(const v1::Checks& checks);

}  // namespace faultline::cli
