// cargo test. Stable Rust has only a text report.
#include <fmt/core.h>

#include <utility>

#include "common/text.h"
#include "runner/tools/pattern.h"
#include "runner/tools/printed_errors.h"
#include "runner/tools/rust_binary.h"
#include "runner/tools/tool.h"

namespace faultline::runner {
namespace {

constexpr std::size_t kMostRustcOutput = std::size_t{64} << 10;
constexpr int kMostCases = 200'000;
// Each of its cases repeats it.
constexpr std::size_t kLongestTarget = 400;

class CargoReader : public Reader {
 public:
  explicit CargoReader(TreeView tree) : tree_(std::move(tree)) {}

  void OnLine(std::string_view line) override {
    static const Pattern kTarget(R"(^ {5}Running (?:unittests )?(.+) \(.*/([^/]+)-[0-9a-f]+\)$)");
    static const Pattern kDocTests(R"(^   Doc-tests (\S+)$)");
    static const Pattern kStart(R"(^running (\d{1,9}) tests?$)");
    static const Pattern kDeath(R"(^  process didn't exit successfully: .*\(signal: (\d{1,2}),)");
    std::string path;
    std::string crate;
    int number = 0;
    const bool quoted = binary_ && binary_->QuotesTests();
    if (kDeath.Find(line, number)) {
      AddObstacle(report_, KilledBy(number, "the test binary"));
    } else if (!quoted && (kTarget.Find(line, path, crate) || kDocTests.Find(line, crate))) {
      Abandon();
      target_ = Truncate(fmt::format("{} {}", crate, path.empty() ? "docs" : path), kLongestTarget);
      report_.set_started(true);
    } else if (binary_) {
      Feed(line);
    } else if (!target_.empty() && kStart.Find(line, number)) {
      Start(number);
    } else if (!report_.started()) {
      NoteBuildOutput(line);
    }
  }

  std::optional<Report> Finish(const Remains& /*remains*/) override {
    Abandon();
    report_.set_finished(report_.started() && !abandoned_);
    if (!report_.started() && !build_errors_.empty() && !FindMissingProgram(build_errors_)) {
      const bool no_target = build_errors_.starts_with("error: no ");
      AddObstacle(report_, FindBuildError(build_errors_)
                               .value_or(MakeObstacle(
                                   no_target ? v1::CAUSE_NOTHING_MATCHED : v1::CAUSE_BUILD_ERROR,
                                   FirstLine(build_errors_))));
    }
    return std::move(report_);
  }

 private:
  void Start(int tests) {
    if (tests > kMostCases - report_.cases_size()) {
      AddObstacle(report_,
                  MakeObstacle(v1::CAUSE_NO_REPORT,
                               fmt::format("it has more than the limit of {} cases", kMostCases)));
      target_.clear();
      return;
    }
    binary_.emplace(target_, tests);
    if (tests > 0) report_.set_began(true);
  }

  void Feed(std::string_view line) {
    if (binary_->Take(line)) return;
    binary_->AddTo(report_, tree_);
    binary_.reset();
  }

  void Abandon() {
    abandoned_ = abandoned_ || binary_.has_value();
    binary_.reset();
  }

  void NoteBuildOutput(std::string_view line) {
    if (build_errors_.empty() && !line.starts_with("error")) return;
    if (build_errors_.size() < kMostRustcOutput) build_errors_ += fmt::format("{}\n", line);
  }

  TreeView tree_;
  Report report_;
  std::string build_errors_;
  std::string target_;
  std::optional<RustBinary> binary_;
  bool abandoned_ = false;
};

// The index of the subcommand.
std::size_t Verb(const CommandLine& command) {
  std::size_t index = 1;
  while (command[index].starts_with('+') || command[index].starts_with('-')) {
    index += IsOneOf(command[index], {"--config", "--color", "-Z"}) ? 2 : 1;
  }
  return index;
}

Recognition RecogniseCargo(const Launch& launch) {
  const CommandLine& command = launch.command;
  return YesIf(command.program() == "cargo" && IsOneOf(command[Verb(command)], {"test", "t"}));
}

std::unique_ptr<Reader> InstrumentCargo(Launch& launch) {
  CommandLine& command = launch.command;
  // Each of these changes the text that is read.
  command.RemoveFlag({"-q", "--quiet", "-v", "-vv", "--verbose", "--show-output", "--report-time"});
  command.RemoveOption({"--format", "--message-format", "--color"});
  command.SetVariable("CARGO_TERM_QUIET", "false");
  command.SetVariable("CARGO_TERM_VERBOSE", "false");
  command.SetVariable("RUST_TEST_NOCAPTURE", "0");
  launch.TurnedOff("uncaptured output", command.RemoveFlag({"--nocapture", "--no-capture"}));
  launch.TurnedOff("random order", command.RemoveFlag({"--shuffle"}));
  if (!command.Has({"--no-fail-fast"})) command.Insert(Verb(command) + 1, {"--no-fail-fast"});
  // It would otherwise keep trying to download what is missing.
  command.SetVariable("CARGO_NET_OFFLINE", "true");

  if (const std::optional<std::string> manifest = command.Value({"--manifest-path"})) {
    launch.tree = launch.tree.From(fs::path(*manifest).parent_path());
  }
  return std::make_unique<CargoReader>(launch.tree);
}

}  // namespace

extern const Tool kCargoTest = {"cargo test", RecogniseCargo, InstrumentCargo};

}  // namespace faultline::runner
