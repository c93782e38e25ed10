// The conformance suite, which runs on every test tool. A test that did not run must never count as
// failed.
#pragma once

#include <map>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "tests/runner/tools/support/scenario.h"

namespace faultline::testing {

// Replacements for the placeholders TOP, SETUP, BODY and TEARDOWN in a tool's files, and OPTIONS in
// its command. An empty SETUP, BODY or TEARDOWN becomes the tool's `no_op` statement.
struct Variant {
  std::string top;
  std::string setup;
  std::string body;
  std::string teardown;
  std::string options;
};

// Marks a variant that the tool or its language cannot express.
inline constexpr std::nullopt_t kImpossible = std::nullopt;

// A project with one test, and a variant for each way in which that test can end. Every variant
// must be set.
struct ToolUnderTest {
  std::string name;
  Files files;
  // A shell command.
  std::string command;
  std::string no_op;

  Variant assertion;
  std::optional<Variant> nothing_matched;
  std::optional<Variant> skipped;
  std::optional<Variant> build_error;
  std::optional<Variant> import_error;
  std::optional<Variant> fixture_error;
  std::optional<Variant> teardown_error;
  // The test uses `tax`, which the source does not define.
  std::optional<Variant> new_name;
  std::optional<Variant> crash;
  // The test creates the file `hanging` in the tree's root, and never ends.
  std::optional<Variant> timeout;
  // The test exits the process with code 0, or with code 1.
  std::optional<Variant> early_exit;
  std::optional<Variant> early_failing_exit;
};

// One scenario of the suite, with the kind of outcome that it must have.
struct ConformanceCase {
  enum class Expected { kPass, kAssertion, kNewName, kNotRun };

  Scenario scenario;
  Expected expected;
};

void PrintTo(const ConformanceCase& each, std::ostream* out);

// Returns two cases for each variant of each tool: one run directly, and one behind make.
std::vector<ConformanceCase> CasesOf(const std::vector<ToolUnderTest>& tools);

class Conformance : public ::testing::TestWithParam<ConformanceCase> {};

}  // namespace faultline::testing

#define FAULTLINE_CONFORMANCE(language, ...)                                                   \
  INSTANTIATE_TEST_SUITE_P(language, Conformance, ::testing::ValuesIn(CasesOf({__VA_ARGS__})), \
                           [](const auto& each) { return each.param.scenario.name; })
