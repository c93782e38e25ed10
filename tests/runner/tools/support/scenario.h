// Runs a real test tool on a small project in the sandbox, and judges the run.
#pragma once

#include <map>
#include <ostream>
#include <string>
#include <vector>

#include "faultline/v1/run.pb.h"
#include "tests/support/testing.h"

namespace faultline::testing {

using Files = std::map<std::string, std::string>;
using Argv = std::vector<std::string>;

// A small project, a test command, and the expected outcome.
struct Scenario {
  std::string name;
  // A file that starts with `#!` is executable. A command that creates the file `hanging` is
  // stopped immediately, as if it had timed out.
  Files files;
  Argv argv;
  // The expected result, in the format of Summary.
  std::string expected;
  // A substring of the obstacle's message, or of the first failure's message.
  std::string expected_message;
  v1::FailsBy fails_by = v1::FAILS_BY_UNSPECIFIED;
  std::string junit_path;
  std::string directory;
  std::map<std::string, std::string> env;
  // The path of the file that a break changed, if any.
  std::string spliced;
};

void PrintTo(const Scenario& scenario, std::ostream* out);

// Returns the Python that has pytest: FAULTLINE_TEST_PYTHON, or else Debian's.
std::string Python();

// The judged result of a scenario, and the command's output.
struct Observed {
  v1::RunResult result;
  std::string output;
};

Observed RunScenario(const Scenario& scenario);

// Formats a result as one line. For example:
// "passed [a] [b]"
// "failed [a] assertion AssertionError at test.py:3; passed [b]; off: reruns"
// "IMPORT_ERROR ImportError at test.py:1 missing fee"
std::string Summary(const v1::RunResult& result);

class Outcomes : public ::testing::TestWithParam<Scenario> {};

}  // namespace faultline::testing

// Defines a test for each scenario in a vector.
#define FAULTLINE_SCENARIOS(tool, scenarios)                               \
  INSTANTIATE_TEST_SUITE_P(tool, Outcomes, ::testing::ValuesIn(scenarios), \
                           [](const auto& each) { return each.param.name; })
