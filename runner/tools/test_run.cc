#include "runner/tools/test_run.h"

#include <optional>
#include <set>
#include <utility>

#include "common/messages.h"
#include "runner/tools/hidden_tools.h"
#include "runner/tools/judge.h"
#include "runner/tools/junit.h"
#include "runner/tools/output.h"
#include "runner/tools/symptom.h"
#include "runner/tools/tools.h"

namespace faultline::runner {
namespace {

// A plugin's journal is within the test's reach, so even these are bounded.
constexpr std::size_t kMostAdjustments = 20;
constexpr std::size_t kLongestAdjustment = 100;

class ToolRun final : public TestRun {
 public:
  // Without a reader, it is a plain command.
  ToolRun(const v1::TestCommand& command, const RunFolders& folders, Launch launch,
          std::string_view tool, std::unique_ptr<Reader> reader)
      : invocation_{launch.command.Argv(), launch.command.env(), command.junit_path(),
                    launch.files.contains("faultline_bytecode.py")},
        fails_by_(command.fails_by()),
        exchange_(folders.exchange),
        tree_(std::move(launch.tree)),
        adjustments_(std::move(launch.adjustments)),
        tool_(tool),
        reader_(std::move(reader)),
        output_([this](std::string_view line) {
          hidden_tools_.OnLine(line);
          if (reader_) reader_->OnLine(line);
        }) {}

  const Invocation& invocation() const override { return invocation_; }

  void Observe(std::string_view output) override { output_.Add(output); }

  v1::RunResult Judge(const Ending& ending) override {
    output_.Close();
    const Facts facts{ending, fails_by_, tree_, output_.tail()};
    const std::optional<Report> report =
        reader_ ? reader_->Finish({exchange_, output_.tail()}) : std::nullopt;
    if (!report) {
      v1::RunResult result = JudgeByExitCode(facts, hidden_tools_);
      result.set_evidence(v1::EVIDENCE_EXIT_CODE);
      return result;
    }

    v1::RunResult result = JudgeByReport(facts, tool_, *report);
    result.set_evidence(v1::EVIDENCE_REPORT);
    result.set_tool(tool_);
    for (const std::string& adjustment : report->adjustments()) {
      if (adjustments_.size() == kMostAdjustments) break;
      adjustments_.insert(Clip(adjustment, kLongestAdjustment));
    }
    result.mutable_adjustments()->Assign(adjustments_.begin(), adjustments_.end());
    return result;
  }

 private:
  Invocation invocation_;
  v1::FailsBy fails_by_;
  fs::path exchange_;
  TreeView tree_;
  std::set<std::string> adjustments_;
  std::string tool_;
  std::unique_ptr<Reader> reader_;
  HiddenTools hidden_tools_;
  Output output_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<TestRun>> TestRun::Prepare(const v1::TestCommand& command,
                                                          const Environment& env,
                                                          const RunFolders& folders) {
  if (command.argv().empty()) return BadInput("the test command is empty");
  const Launch given{CommandLine(ToVector(command.argv()), env),
                     TreeView(folders.tree, folders.tree_inside).From(command.directory()),
                     folders.exchange_inside};
  if (!command.junit_path().empty()) {
    return std::make_unique<ToolRun>(command, folders, given, "junit",
                                     MakeJunitReader(command.junit_path()));
  }

  std::optional<Instrumented> found = Instrument(given);
  if (!found) return std::make_unique<ToolRun>(command, folders, given, "", nullptr);
  for (const auto& [name, content] : found->launch.files) {
    const fs::path path = folders.exchange / name;
    RETURN_IF_ERROR(MakeFolders(path.parent_path()));
    RETURN_IF_ERROR(WriteFile(path, content, 0755));
  }
  return std::make_unique<ToolRun>(command, folders, std::move(found->launch), found->tool->name,
                                   std::move(found->reader));
}

}  // namespace faultline::runner
