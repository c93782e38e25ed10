#pragma once

#include "runner/tools/tool.h"

namespace faultline::runner {

// Reads the journal, a file to which Faultline's plugin inside a test tool appends partial reports
// as JSON lines, and merges them. Returns an empty report if there is no journal, and a report with
// an obstacle (a reason why a test did not run) if the journal is damaged.
Report ReadJournal(const ToolArtifacts& artifacts);

// The reader for a tool whose plugin writes the complete report to the journal.
class JournalReader : public ReportReader {
 public:
  std::optional<Report> Finish(const ToolArtifacts& artifacts) override {
    return ReadJournal(artifacts);
  }
};

}  // namespace faultline::runner
