#include "runner/tools/javascript.h"

#include <utility>

#include "runner/tools/journal.h"
#include "runner/tools/pattern.h"
#include "runner/tools/printed_errors.h"

extern "C" const faultline::EmbeddedFile kNodeJournal;

namespace faultline::runner {
namespace {

std::optional<Obstacle> WhyNoTestBegan(std::string_view output) {
  static const Pattern kNoFiles(
      R"((?m)^(?:Error: )?((?:No test(?:s| files) found|Could not find ').*))");
  std::string complaint;
  if (kNoFiles.Find(output, complaint)) return MakeObstacle(v1::CAUSE_NOTHING_MATCHED, complaint);
  return FindNodeLoadError(output);
}

void MarkIfImporting(Problem& problem) {
  if (IsNodeImportError(problem.message())) problem.set_importing(true);
}

class NodeReader : public Reader {
 public:
  std::optional<Report> Finish(const Remains& remains) override {
    Report report = ReadJournal(remains);
    for (Case& each : *report.mutable_cases()) MarkIfImporting(*each.mutable_problem());
    for (Obstacle& each : *report.mutable_obstacles()) MarkIfImporting(*each.mutable_problem());

    if (!report.finished() && !report.began() && report.obstacles().empty()) {
      if (auto obstacle = WhyNoTestBegan(remains.output)) AddObstacle(report, *std::move(obstacle));
    }
    return report;
  }
};

}  // namespace

std::string ProvideNodePlugin(Launch& launch, const std::string& name, const EmbeddedFile& plugin) {
  launch.Provide("journal.cjs", kNodeJournal.bytes());
  return launch.Provide(name, plugin.bytes());
}

std::unique_ptr<Reader> MakeNodeReader() {
  return std::make_unique<NodeReader>();
}

}  // namespace faultline::runner
