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

struct Scenario {
  std::string name;
  // A file that starts with `#!` is executable. A command that creates the file `hanging` is ended
  // there and then, as if it had timed out.
  Files files;
  Argv argv;
  // The result, as Summary words it.
  std::string expected;
  // Part of the obstacle's message, or of the first failure's.
  std::string expected_message;
  v1::FailsBy fails_by = v1::FAILS_BY_UNSPECIFIED;
  std::string junit_path;
  std::string directory;
  std::map<std::string, std::string> env;
  // The file that a break has changed.
  std::string spliced;
};

void PrintTo(const Scenario& scenario, std::ostream* out);

// The Python that has pytest: FAULTLINE_TEST_PYTHON, or else Debian's.
std::string Python();

struct Observed {
  v1::RunResult result;
  std::string output;
};

Observed RunScenario(const Scenario& scenario);

// "passed [a] [b]"
// "failed [a] assertion AssertionError at test.py:3; passed [b]; off: reruns"
// "IMPORT_ERROR ImportError at test.py:1 missing fee"
std::string Summary(const v1::RunResult& result);

class Outcomes : public ::testing::TestWithParam<Scenario> {};

}  // namespace faultline::testing

// Makes a test of each situation in a vector.
#define FAULTLINE_SCENARIOS(tool, scenarios)                               \
  INSTANTIATE_TEST_SUITE_P(tool, Outcomes, ::testing::ValuesIn(scenarios), \
                           [](const auto& each) { return each.param.name; })
