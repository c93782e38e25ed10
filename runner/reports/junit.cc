#include "runner/reports/junit.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <pugixml.hpp>
#include <string>
#include <utility>

#include "common/one_of.h"
#include "common/text.h"
#include "runner/reports/program_ends.h"
#include "runner/reports/reported_failure.h"
#include "runner/tools/pattern.h"

namespace faultline::runner {
namespace {

constexpr int kMaxXmlDepth = 64;
// Each case repeats its suites' names, so without this limit a small report could exhaust memory.
constexpr std::size_t kMaxNameBytesPerXmlByte = 8;
constexpr std::size_t kMaxCaseOutputBytes = 64 << 10;

std::string Attribute(pugi::xml_node node, const char* name) {
  return node.attribute(name).value();
}

// Joins the node's text and CDATA children.
std::string TextOf(pugi::xml_node node) {
  std::string text;
  for (const pugi::xml_node piece : node.children()) text += piece.value();
  return text;
}

std::string OutputOf(pugi::xml_node test) {
  std::string output = TextOf(test.child("system-out")) + "\n" + TextOf(test.child("system-err"));
  output.erase(0, output.size() - std::min(output.size(), kMaxCaseOutputBytes));
  return std::string(Trim(output));
}

// Returns the case's full name, `class::name`. Some tools give no class, or give every case the
// class "test". The names of the enclosing suites then take the class's place.
std::string NameOf(pugi::xml_node test) {
  std::string name = Attribute(test, "name");
  const std::string group = Attribute(test, "classname");
  if (!group.empty() && group != "test") return group == name ? name : group + "::" + name;
  for (pugi::xml_node suite = test.parent(); std::string_view(suite.name()) == "testsuite";
       suite = suite.parent()) {
    name = fmt::format("{}::{}", Attribute(suite, "name"), name);
  }
  return name;
}

ReportedFailure FailureAt(pugi::xml_node fault, std::string name, std::string class_name) {
  return {.name = std::move(name),
          .class_name = std::move(class_name),
          .type = Attribute(fault, "type"),
          .message = Attribute(fault, "message"),
          .text = TextOf(fault),
          .is_error = std::string_view(fault.name()) == "error"};
}

// Returns the one failure to report for the case. A failure outside the case's body, as in a
// fixture, takes priority, because it is an obstacle: a reason why the test did not run.
std::optional<ReportedFailure> FailureOf(pugi::xml_node test, bool skipped) {
  const std::string name = Attribute(test, "name");
  const std::string class_name = Attribute(test, "classname");
  // Each failure copies the names, so limit the number examined.
  constexpr int kMaxFailuresOfACase = 100;
  std::optional<ReportedFailure> first;
  int count = 0;
  for (const pugi::xml_node child : test.children()) {
    const std::string_view element = child.name();
    // A case that is expected to fail has both <skipped> and <failure>.
    if (element != "error" && (element != "failure" || skipped)) continue;
    if (++count > kMaxFailuresOfACase) break;
    ReportedFailure failure = FailureAt(child, name, class_name);
    if (ObstacleOf(failure)) return failure;
    if (!first) first = std::move(failure);
  }
  return first;
}

// Vitest reports a suite's hook failure as an extra case after the suite's own cases.
bool IsSuiteLevelCase(pugi::xml_node test) {
  return Attribute(test.previous_sibling("testcase"), "name")
      .starts_with(Attribute(test, "name") + " > ");
}

bool IsCTestCase(pugi::xml_node test) {
  return IsOneOf(Attribute(test, "status"), {"run", "fail"}) &&
         Attribute(test, "classname") == Attribute(test, "name");
}

void ReadSkip(pugi::xml_node test, const std::string& name, Report& report) {
  const pugi::xml_node skipped = test.child("skipped");
  std::string reason = Attribute(skipped, "message");
  if (reason.empty()) reason = FirstLine(Trim(TextOf(skipped)));
  // CTest also reports a test that it could not start as skipped.
  if (reason == "Unable to find executable") {
    AddObstacle(report, MakeObstacle(v1::CAUSE_TOOL_MISSING, name + ": " + reason));
  } else if (IsOneOf(reason, {"Fixture dependency failed", "Required Files Missing"})) {
    AddObstacle(report, MakeObstacle(v1::CAUSE_FIXTURE_ERROR, name + ": " + reason));
  } else {
    AddSkip(report, name, reason);
  }
}

void ReadFailedCase(pugi::xml_node test, const std::string& name, const ReportedFailure& failure,
                    Report& report) {
  // If the XML gives no details, as with CTest, the case is taken to be a whole program.
  // ExplainProgramEnds later works out why it failed.
  const bool has_no_details = !failure.is_error && failure.type.empty() &&
                              failure.message.empty() && Trim(failure.text).empty() &&
                              !ObstacleOf(failure);
  if (has_no_details || (IsCTestCase(test) && Trim(failure.text).empty() && !failure.is_error)) {
    AddFailedProgram(report, name, failure.message, OutputOf(test));
  } else if (IsSuiteLevelCase(test)) {
    AddObstacle(report, MakeObstacle(v1::CAUSE_FIXTURE_ERROR, ProblemOf(failure)));
  } else {
    AddReportedFailure(report, name, failure);
  }
}

void ReadJunitCase(pugi::xml_node test, const std::string& name, Report& report) {
  const std::string own_name = Attribute(test, "name");
  const std::string status = Attribute(test, "status");
  // PHPUnit reports a class without tests as a case named "Warning".
  const bool skipped = test.child("skipped") ||
                       IsOneOf(status, {"notrun", "disabled", "skipped"}) ||
                       (own_name == "Warning" && test.child("warning"));
  if (const std::optional<ReportedFailure> failure = FailureOf(test, skipped)) {
    ReadFailedCase(test, name, *failure, report);
  } else if (skipped) {
    ReadSkip(test, name, report);
  } else if (test.child("flakyFailure") || test.child("flakyError")) {
    AddObstacle(report, MakeObstacle(v1::CAUSE_NO_REPORT, name + " passed only when run again"));
  } else if (own_name.empty()) {
    AddObstacle(report, MakeObstacle(v1::CAUSE_EARLY_EXIT, "the report has a case with no name"));
  } else if (IsOneOf(status, {"fail", "failed"})) {
    AddFailedProgram(report, name, "", OutputOf(test));
  } else if (!IsFileLevelCase(own_name)) {
    AddPass(report, name);
    // A CTest case is a whole program, so keep its output, which may hold a test tool's report.
    if (IsCTestCase(test)) report.mutable_cases()->rbegin()->set_output(OutputOf(test));
  }
}

// Walks a JUnit document and adds each case to the report.
class CaseFinder : public pugi::xml_tree_walker {
 public:
  CaseFinder(Report& report, std::size_t max_name_bytes)
      : report_(report), max_name_bytes_(max_name_bytes) {}

  bool for_each(pugi::xml_node& node) override {
    const std::string_view parent = node.parent().name();
    if (parent.starts_with("testsuite") && IsOneOf(node.name(), {"error", "failure"})) {
      AddObstacle(report_,
                  MakeObstacle(v1::CAUSE_FIXTURE_ERROR, ProblemOf(FailureAt(node, "", ""))));
    }
    if (std::string_view(node.name()) == "testcase") {
      const std::string name = NameOf(node);
      name_bytes_ += name.size();
      ReadJunitCase(node, name, report_);
    }
    return depth() < kMaxXmlDepth && !overflowed();
  }

  bool overflowed() const { return name_bytes_ > max_name_bytes_; }

 private:
  Report& report_;
  const std::size_t max_name_bytes_;
  std::size_t name_bytes_ = 0;
};

Obstacle Unusable(std::string_view why) {
  return MakeObstacle(v1::CAUSE_NO_REPORT, fmt::format("a JUnit report is unusable: {}", why));
}

}  // namespace

void ReadJunit(std::string_view xml, Report& report) {
  report.set_began(true);
  report.set_finished(true);
  pugi::xml_document document;
  // Keep line ends in attributes, since some producers do not escape them.
  const pugi::xml_parse_result parsed = document.load_buffer(
      xml.data(), xml.size(), pugi::parse_default & ~pugi::parse_wconv_attribute);
  if (!parsed) {
    return AddObstacle(report, Unusable(fmt::format("it is not XML ({})", parsed.description())));
  }
  CaseFinder finder(report, xml.size() * kMaxNameBytesPerXmlByte);
  if (!IsOneOf(document.document_element().name(), {"testsuites", "testsuite"}) ||
      !document.traverse(finder)) {
    AddObstacle(report, Unusable(finder.overflowed() ? "the names of its cases are too long"
                                                     : "it is not JUnit XML"));
  }
}

bool LooksLikeJunit(std::string_view xml) {
  static const Pattern kNoElement(R"(^\s*(<\?xml[^>]*>\s*)?$)");
  return Contains(xml, "<testsuite") || kNoElement.Find(xml);
}

}  // namespace faultline::runner
