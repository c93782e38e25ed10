// JUnit XML has no specification. This reads what pytest, node, Vitest, GoogleTest, CTest and the
// Java tools each mean by it, and takes any doubt as an obstacle.
#include "runner/tools/junit.h"

#include <fmt/core.h>

#include <pugixml.hpp>
#include <utility>

#include "common/text.h"
#include "runner/tools/pattern.h"

namespace faultline::runner {
namespace {

std::string Attribute(pugi::xml_node node, const char* name) {
  return node.attribute(name).value();
}

// Some tools give every case the same class, and tell them apart by the suites around them.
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

Problem ProblemOf(pugi::xml_node node) {
  static const Pattern kLeadingType(R"(^([\w.]*(?:Error|Exception|Exit))(?::|$))");
  static const Pattern kImportType("ImportError|ModuleNotFound|ClassNotFound|NoClassDefFound");
  static const Pattern kNodeCause(R"(cause: (\w*Error)\b)");
  const std::string text = node.text().get();
  std::string message = Attribute(node, "message");
  if (message.empty()) message = Trim(text);
  std::string type = Attribute(node, "type");
  if (type == "testCodeFailure") kNodeCause.Find(text, type);
  if (type.empty()) kLeadingType.Find(FirstLine(message), type);

  Problem problem = MakeProblem(type, message, text);
  problem.set_importing(kImportType.Find(type));
  return problem;
}

v1::FailureKind KindOf(const Problem& problem) {
  static const Pattern kAssertion(R"((?i)assert|Comparison|^Failed:|^(\w*Error: )?expect)");
  static const Pattern kException("(Error|Exception|Exit)$");
  static const Pattern kGoogleTestFailure(R"(^\S+:\d+\n)");
  if (kAssertion.Find(problem.type())) return v1::FAILURE_KIND_ASSERTION;
  if (kException.Find(problem.type()) && problem.type() != "Error") {
    return v1::FAILURE_KIND_EXCEPTION;
  }
  const bool asserts =
      kAssertion.Find(FirstLine(problem.message())) || kGoogleTestFailure.Find(problem.message());
  return asserts ? v1::FAILURE_KIND_ASSERTION : v1::FAILURE_KIND_UNSPECIFIED;
}

// Tools report on a file as a whole with a case that is named after it.
bool StandsForFile(pugi::xml_node test) {
  static const Pattern kScript(R"(^(/.*|\S+)\.[cm]?[jt]sx?$)");
  return kScript.Find(Attribute(test, "name"));
}

// Why a <failure> or an <error> is not one of a case's body, if it is not.
std::optional<v1::Cause> OutsideBody(pugi::xml_node test, pugi::xml_node fault) {
  static const Pattern kHook(
      R"(^failed on (setup|teardown)|thrown in (SetUp|TearDown)|(before|after) (all|each). hook|)"
      R"(\.(setUp|tearDown)\w*\(|invoke(Before|After)(Each|All)|hookFailed|cancelledByParent)");
  static const Pattern kTimeout(R"(testTimeoutFailure|TestTimedOut|^Failed: Timeout >|^Timeout$)");
  const std::string name = Attribute(test, "name");
  const std::string type = Attribute(fault, "type");
  const std::string message = Attribute(fault, "message");
  if (message == "collection failure" || name == "initializationError" || StandsForFile(test)) {
    return v1::CAUSE_COLLECTION_ERROR;
  }
  if (kTimeout.Find(type) || kTimeout.Find(message)) return v1::CAUSE_TIMEOUT;
  // Java's tools say <error> of any exception, and give its type. Others mean that it did not run.
  const bool untyped_error = std::string_view(fault.name()) == "error" && type.empty();
  if (untyped_error || name.empty() || kHook.Find(name) || kHook.Find(type) ||
      kHook.Find(message) || kHook.Find(fault.text().get()) || name == "Unhandled Error") {
    return v1::CAUSE_FIXTURE_ERROR;
  }
  return std::nullopt;
}

void ReadJunitCase(pugi::xml_node test, const std::string& name, Report& report) {
  const pugi::xml_node skipped = test.child("skipped");
  const pugi::xml_node fault = test.child("error") ? test.child("error") : test.child("failure");
  if (skipped || IsOneOf(Attribute(test, "status"), {"notrun", "disabled", "skipped"})) {
    AddSkip(report, name, Attribute(skipped, "message"));
  } else if (fault) {
    Problem problem = ProblemOf(fault);
    if (const std::optional<v1::Cause> cause = OutsideBody(test, fault)) {
      AddObstacle(report, MakeObstacle(*cause, std::move(problem)));
    } else {
      const v1::FailureKind kind = KindOf(problem);
      AddFailure(report, name, kind, std::move(problem));
    }
  } else if (test.child("flakyFailure") || test.child("flakyError")) {
    AddObstacle(report, MakeObstacle(v1::CAUSE_NO_REPORT, name + " passed only when run again"));
  } else if (Attribute(test, "name").empty()) {
    AddObstacle(report, MakeObstacle(v1::CAUSE_EARLY_EXIT, "the report has a case with no name"));
  } else if (IsOneOf(Attribute(test, "status"), {"fail", "failed"})) {
    AddFailure(report, name, v1::FAILURE_KIND_UNSPECIFIED, MakeProblem("", "failed"));
  } else if (!StandsForFile(test)) {
    AddPass(report, name);
  }
}

class CaseFinder : public pugi::xml_tree_walker {
 public:
  explicit CaseFinder(Report& report) : report_(report) {}

  bool for_each(pugi::xml_node& node) override {
    constexpr int kDeepest = 64;
    const std::string_view parent = node.parent().name();
    if (parent.starts_with("testsuite") && IsOneOf(node.name(), {"error", "failure"})) {
      AddObstacle(report_, MakeObstacle(v1::CAUSE_FIXTURE_ERROR, ProblemOf(node)));
    }
    if (std::string_view(node.name()) == "testcase") {
      const std::string name = NameOf(node);
      name_bytes_ += name.size();
      ReadJunitCase(node, name, report_);
    }
    return depth() < kDeepest && !overflowed();
  }

  // Each case repeats the names of its suites, so a small report could otherwise fill the memory.
  bool overflowed() const { return name_bytes_ > kDefaultReadLimit; }

 private:
  Report& report_;
  std::size_t name_bytes_ = 0;
};

class JunitReader : public Reader {
 public:
  explicit JunitReader(std::string path) : path_(std::move(path)) {}

  std::optional<Report> Finish(const Remains& remains) override {
    Report report;
    report.set_began(true);
    const absl::StatusOr<std::string> xml = remains.Read(kCollectedReport);
    if (!xml.ok()) {
      AddObstacle(report, Unusable(MessageOf(xml.status())));
      return report;
    }

    pugi::xml_document document;
    const pugi::xml_parse_result parsed = document.load_buffer(xml->data(), xml->size());
    CaseFinder finder(report);
    if (!parsed) {
      AddObstacle(report, Unusable(fmt::format("it is not XML ({})", parsed.description())));
    } else if (!IsOneOf(document.document_element().name(), {"testsuites", "testsuite"}) ||
               !document.traverse(finder)) {
      AddObstacle(report, Unusable(finder.overflowed() ? "the names of its cases are too long"
                                                       : "it is not JUnit XML"));
    }
    report.set_finished(true);
    return report;
  }

 private:
  Obstacle Unusable(std::string_view why) const {
    return MakeObstacle(v1::CAUSE_NO_REPORT,
                        fmt::format("the report {} is unusable: {}", path_, why));
  }

  std::string path_;
};

}  // namespace

std::unique_ptr<Reader> MakeJunitReader(std::string path) {
  return std::make_unique<JunitReader>(std::move(path));
}

}  // namespace faultline::runner
