#include "tests/proof/support/memory.h"

#include "common/rules_version.h"

namespace faultline::testing {

v1::JobSpec WithMemory(const std::string& spec, int count) {
  auto job = Parse<v1::JobSpec>(spec);
  auto test = Parse<v1::RememberedTest>(R"(
    command { argv: ["pytest", "tests/test_pricing.py"] }
    fix_commit: "fix" before_commit: "before"
    source_files: "pricing.py" test_files: "tests/test_pricing.py"
    failures { case_id: "test" kind: FAILURE_KIND_ASSERTION symptom { type: "AssertionError" } })");
  test.set_rules_version(kRulesVersion);
  for (int id = 1; id <= count; ++id) {
    test.set_id(std::to_string(id));
    test.set_name("boundary " + test.id());
    *job.add_tests() = test;
  }
  return job;
}

v1::TaskResult ChangeAnswer(const std::string& impact, int count, const std::string& more) {
  v1::TaskResult result = Answer("change { base { id: 'base' } head { id: 'head' } " + more + "}");
  const auto each = Parse<v1::Change::TestImpact>(impact);
  for (int i = 0; i < count; ++i) *result.mutable_inspect()->mutable_change()->add_impacts() = each;
  return result;
}

}  // namespace faultline::testing
