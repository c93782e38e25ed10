#include "tests/runner/conformance/conformance.h"

#include "absl/strings/str_replace.h"

namespace faultline::testing {
namespace {

using Expected = ConformanceCase::Expected;

// Returns a Makefile that overwrites the variables that usually load plugins, as real ones do.
std::string MakefileFor(const std::string& command) {
  return "export PYTHONPATH = .\nexport NODE_OPTIONS = --no-warnings\nexport GOFLAGS = -mod=mod\n"
         "export RUBYOPT = -W1\ncheck:\n\t" +
         absl::StrReplaceAll(command, {{"$", "$$"}}) + "\n";
}

void AddCases(const ToolUnderTest& tool, const std::string& variant_name,
              const std::optional<Variant>& variant, Expected expected,
              std::vector<ConformanceCase>& cases) {
  if (!variant) return;
  const auto statement = [&](const std::string& text) { return text.empty() ? tool.no_op : text; };
  Files files;
  for (const auto& [path, content] : tool.files) {
    files[path] = absl::StrReplaceAll(content, {{"TOP", variant->top},
                                                {"SETUP", statement(variant->setup)},
                                                {"BODY", statement(variant->body)},
                                                {"TEARDOWN", statement(variant->teardown)}});
  }
  const std::string command = absl::StrReplaceAll(tool.command, {{"OPTIONS", variant->options}});
  cases.push_back({{tool.name + variant_name, files, {"sh", "-c", command}}, expected});
  files["check.mk"] = MakefileFor(command);
  cases.push_back(
      {{tool.name + variant_name + "BehindMake", files, {"make", "-f", "check.mk"}}, expected});
}

// A plan does not count such a failure, unless the missing name is declared to be the bug.
void ExpectOnlyANewName(const v1::RunResult& result) {
  const v1::Symptom& symptom =
      result.failures().empty() ? result.obstacle() : result.failures(0).symptom();
  EXPECT_NE(result.outcome(), v1::OUTCOME_PASSED);
  EXPECT_EQ(symptom.missing_name(), "tax");
  if (result.outcome() == v1::OUTCOME_FAILED) {
    EXPECT_EQ(symptom.origin(), v1::Symptom::ORIGIN_TEST);
  }
}

}  // namespace

void PrintTo(const ConformanceCase& each, std::ostream* out) {
  *out << each.scenario.name;
}

std::vector<ConformanceCase> CasesOf(const std::vector<ToolUnderTest>& tools) {
  std::vector<ConformanceCase> cases;
  for (const ToolUnderTest& tool : tools) {
    AddCases(tool, "Pass", Variant(), Expected::kPass, cases);
    AddCases(tool, "Assertion", tool.assertion, Expected::kAssertion, cases);
    AddCases(tool, "NewName", tool.new_name, Expected::kNewName, cases);
    for (const auto& [variant_name, variant] : std::map<std::string, std::optional<Variant>>{
             {"NothingMatched", tool.nothing_matched},
             {"Skipped", tool.skipped},
             {"BuildError", tool.build_error},
             {"ImportError", tool.import_error},
             {"FixtureError", tool.fixture_error},
             {"TeardownError", tool.teardown_error},
             {"Crash", tool.crash},
             {"Timeout", tool.timeout},
             {"EarlyExit", tool.early_exit},
             {"EarlyFailingExit", tool.early_failing_exit}}) {
      AddCases(tool, variant_name, variant, Expected::kNotRun, cases);
    }
  }
  return cases;
}

TEST_P(Conformance, HasExpectedOutcome) {
  const auto [result, output] = RunScenario(GetParam().scenario);
  SCOPED_TRACE(result.DebugString() + output);
  switch (GetParam().expected) {
    case Expected::kPass:
      EXPECT_THAT(result.passed_cases(), SizeIs(1));
      EXPECT_EQ(result.outcome(), v1::OUTCOME_PASSED);
      break;
    case Expected::kAssertion:
      ASSERT_THAT(result.failures(), SizeIs(1));
      EXPECT_EQ(result.failures(0).kind(), v1::FAILURE_KIND_ASSERTION);
      break;
    case Expected::kNewName:
      ExpectOnlyANewName(result);
      break;
    case Expected::kNotRun:
      EXPECT_EQ(result.outcome(), v1::OUTCOME_DID_NOT_RUN);
      break;
  }
}

}  // namespace faultline::testing
