// Instruments a GoogleTest binary and reads its XML report.
#include <fmt/core.h>

#include <pugixml.hpp>
#include <utility>
#include <vector>

#include "common/text.h"
#include "runner/ecosystems/cpp/toolset.h"
#include "runner/tools/enclosing_lines.h"
#include "runner/tools/pattern.h"
#include "runner/tools/tool.h"

namespace faultline::runner::cpp {
namespace {

// GoogleTest creates this file when it starts, and removes it when it finishes normally.
constexpr std::string_view kUnfinished = "unfinished";

// Adds the test's first failure to the report. A failure outside the test's body, as in SetUp, is
// added as an obstacle instead: a reason why the test did not run properly.
void ReadFailures(pugi::xml_node test, const std::string& id, const TreeView& tree,
                  Report& report) {
  static const Pattern kThrown(
      R"re((?s)^(?:C\+\+ exception with description "(.*)"|Unknown C\+\+ exception))re"
      R"( thrown in (.*)\.\s*$)");
  const pugi::xml_node first = test.child("failure");
  for (const pugi::xml_node failure : test.children("failure")) {
    const std::string_view text = failure.attribute("message").value();
    const std::string_view location = FirstLine(text);
    Problem problem = MakeProblem("", Trim(text.substr(location.size())), location);
    std::string description;
    std::string where;
    const bool thrown = kThrown.Find(problem.message(), description, where);
    if (thrown) problem = MakeProblem("exception", description);

    const bool outside = std::string_view(test.attribute("name").value()).empty() ||
                         (thrown ? where != "the test body" : IsInFixture(problem, tree));
    if (outside) {
      AddObstacle(report, MakeObstacle(v1::CAUSE_FIXTURE_ERROR, std::move(problem)));
    } else if (failure == first) {
      AddFailure(report, id, thrown ? v1::FAILURE_KIND_EXCEPTION : v1::FAILURE_KIND_ASSERTION,
                 std::move(problem));
    }
  }
}

void ReadGoogleTestCase(pugi::xml_node test, const TreeView& tree, Report& report) {
  const std::string id =
      fmt::format("{}.{}", test.attribute("classname").value(), test.attribute("name").value());
  if (test.child("failure")) {
    ReadFailures(test, id, tree, report);
  } else if (std::string_view(test.attribute("status").value()) != "run") {
    AddSkip(report, id, "disabled");
  } else if (std::string_view(test.attribute("result").value()) == "skipped") {
    AddSkip(report, id, "");
  } else {
    AddPass(report, id);
  }
}

// Builds the report from GoogleTest's XML file, and from its output if the binary ended early.
class GoogleTestReader : public ReportReader {
 public:
  GoogleTestReader(TreeView tree, std::string report_name)
      : tree_(std::move(tree)), report_name_(std::move(report_name)) {}

  void OnLine(std::string_view line) override {
    static const Pattern kSuiteFailed(R"(^\[  FAILED  \] (\S+): SetUpTestSuite or TearDown)");
    static const Pattern kRun(R"(^\[ RUN      \] (\S+))");
    if (line.starts_with("[ RUN ")) kRun.Find(line, latest_case_);
    if (line.starts_with("[  FAILED  ]")) kSuiteFailed.Find(line, broken_suite_);
  }

  std::optional<Report> Finish(const ToolArtifacts& artifacts) override {
    const absl::StatusOr<std::string> xml = artifacts.Read(report_name_);
    Report report;
    report.set_began(!latest_case_.empty());
    report.set_latest_case(latest_case_);
    report.set_started(!absl::IsNotFound(xml.status()) || artifacts.Read(kUnfinished).ok());
    // A program may link GoogleTest without running it.
    if (!report.started()) return std::nullopt;
    if (absl::IsNotFound(xml.status())) return report;

    pugi::xml_document document;
    if (!xml.ok() || !document.load_buffer(xml->data(), xml->size())) {
      const std::string why = xml.ok() ? "it is not XML" : MessageOf(xml.status());
      AddObstacle(report, MakeObstacle(v1::CAUSE_NO_REPORT, "the report is unusable: " + why));
    }
    for (const pugi::xml_node suite : document.child("testsuites").children("testsuite")) {
      for (const pugi::xml_node test : suite.children("testcase"))
        ReadGoogleTestCase(test, tree_, report);
    }
    if (!broken_suite_.empty()) {
      AddObstacle(report,
                  MakeObstacle(v1::CAUSE_FIXTURE_ERROR,
                               "SetUpTestSuite or TearDownTestSuite failed in " + broken_suite_));
    }
    report.set_finished(true);
    return report;
  }

 private:
  TreeView tree_;
  std::string report_name_;
  std::string latest_case_;
  std::string broken_suite_;
};

bool RecogniseGoogleTest(const Launch& launch) {
  if (launch.command.Has({"--gtest_list_tests", "--help"})) return false;
  // The mangled namespace appears whether GoogleTest is linked statically or dynamically.
  return launch.ExecutableContains("N7testing8internal");
}

std::unique_ptr<ReportReader> InstrumentGoogleTest(Launch& launch) {
  CommandLine& command = launch.command;
  const auto turn_off = [&](std::string_view flag, const std::string& variable,
                            const std::string& off) {
    const bool set = !IsOneOf(command.Variable(variable), {"", off});
    if (set) command.SetVariable(variable, off);
    return command.RemoveFlag({flag}) || set;
  };
  launch.RecordDisabledFeature("reruns", turn_off("--gtest_repeat", "GTEST_REPEAT", "1"));
  launch.RecordDisabledFeature("random order", turn_off("--gtest_shuffle", "GTEST_SHUFFLE", "0"));
  for (const auto& [flag, variable] :
       {std::pair("--gtest_fail_fast", "GTEST_FAIL_FAST"),
        std::pair("--gtest_break_on_failure", "GTEST_BREAK_ON_FAILURE"),
        std::pair("--gtest_throw_on_failure", "GTEST_THROW_ON_FAILURE")}) {
    launch.RecordDisabledFeature("stopping at the first failure", turn_off(flag, variable, "0"));
  }
  // Brief output does not show when a test begins.
  turn_off("--gtest_brief", "GTEST_BRIEF", "0");
  command.RemoveFlag({"--gtest_output"});

  // Given a folder, GoogleTest names the report after the binary. A child binary therefore cannot
  // overwrite its parent's report.
  command.SetVariable("GTEST_OUTPUT", fmt::format("xml:{}/", launch.exchange_inside.string()));
  command.SetVariable("TEST_PREMATURE_EXIT_FILE", launch.exchange_inside / kUnfinished);
  return std::make_unique<GoogleTestReader>(launch.tree,
                                            fs::path(command[0]).filename().string() + ".xml");
}

}  // namespace

bool HasGoogleTestFlag(const CommandLine& command) {
  for (std::size_t index = 1; index < command.size(); ++index) {
    if (command[index].starts_with("--gtest_")) return true;
  }
  return false;
}

bool IsInFixture(const Problem& problem, const TreeView& tree) {
  static const Pattern kTest(R"(^\s*(TYPED_)?TEST(_[FP])?\()");
  static const Pattern kFixture(R"(\b(SetUp|TearDown)(TestSuite|TestCase)?\(\)[\w ]*(\{|$))");
  static const Pattern kOpensNoFunction(R"(^\s*($|[{}#]|//))");
  const std::optional<SourceLocation> location = tree.Locate(problem.trace());
  if (!location) return false;
  const std::vector<std::string> source = tree.Source(*location);
  const auto is_ignored = [](std::string_view line) { return kOpensNoFunction.Find(line); };
  for (const std::string_view line : EnclosingLines(source, location->line, is_ignored)) {
    if (kTest.Find(line)) return false;
    if (kFixture.Find(line)) return true;
  }
  return false;
}

const Tool kGoogleTest = {"googletest", RecogniseGoogleTest, InstrumentGoogleTest};

}  // namespace faultline::runner::cpp
