#pragma once

#include "runner/tools/tool.h"

namespace faultline::runner {

// Merges the journal that a plugin keeps beside itself in the exchange folder. Without one the
// report is empty; a damaged one gives an obstacle.
Report ReadJournal(const ToolArtifacts& artifacts);

// For a tool whose plugin says everything.
class JournalReader : public ReportReader {
 public:
  std::optional<Report> Finish(const ToolArtifacts& artifacts) override {
    return ReadJournal(artifacts);
  }
};

}  // namespace faultline::runner
