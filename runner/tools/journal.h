#pragma once

#include "runner/tools/tool.h"

namespace faultline::runner {

// Merges the entries of the journal file that a plugin wrote in the exchange folder. Returns an
// empty report if there is no journal, and a report with an obstacle if the journal is damaged.
Report ReadJournal(const ToolArtifacts& artifacts);

// The reader for a tool whose plugin writes the complete report to the journal.
class JournalReader : public ReportReader {
 public:
  std::optional<Report> Finish(const ToolArtifacts& artifacts) override {
    return ReadJournal(artifacts);
  }
};

}  // namespace faultline::runner
