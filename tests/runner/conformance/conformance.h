// One suite for every way of running tests: no way of not running may give a red.
#pragma once

#include <map>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "tests/runner/tools/support/scenario.h"

namespace faultline::testing {

// What to put in place of the words TOP, SETUP, BODY and TEARDOWN in a tool's files, and of OPTIONS
// in its command. One that is left empty becomes the tool's statement that does nothing.
struct Variant {
  std::string top;
  std::string setup;
  std::string body;
  std::string teardown;
  std::string options;
};

// For a way that the tool or its language does not have.
inline constexpr std::nullopt_t kImpossible = std::nullopt;

// A project with one test, and how to make that test go each way. Every way must be stated.
struct ToolUnderTest {
  std::string name;
  Files files;
  // For a shell.
  std::string command;
  std::string no_op;

  Variant assertion;
  std::optional<Variant> nothing_matched;
  std::optional<Variant> skipped;
  std::optional<Variant> build_error;
  std::optional<Variant> import_error;
  std::optional<Variant> fixture_error;
  std::optional<Variant> teardown_error;
  // It uses `tax`, which the source lacks.
  std::optional<Variant> new_name;
  std::optional<Variant> crash;
  // It creates the file `hanging` in the tree's root, and never ends.
  std::optional<Variant> timeout;
  // It exits with 0, and with 1.
  std::optional<Variant> early_exit;
  std::optional<Variant> early_failing_exit;
};

struct ConformanceCase {
  enum class Expected { kPass, kAssertion, kNewName, kNotRun };

  Scenario scenario;
  Expected expected;
};

void PrintTo(const ConformanceCase& each, std::ostream* out);

// Each way, run directly and behind make.
std::vector<ConformanceCase> CasesOf(const std::vector<ToolUnderTest>& tools);

class Conformance : public ::testing::TestWithParam<ConformanceCase> {};

}  // namespace faultline::testing

#define FAULTLINE_CONFORMANCE(language, ...)                                                   \
  INSTANTIATE_TEST_SUITE_P(language, Conformance, ::testing::ValuesIn(CasesOf({__VA_ARGS__})), \
                           [](const auto& each) { return each.param.scenario.name; })
