// Helpers for the tests that operate a fleet.
#pragma once

#include <string>
#include <vector>

#include "common/messages.h"
#include "faultline/v1/fleet_service.pb.h"
#include "tests/e2e/support/fleet.h"

namespace faultline::testing {

// Commits a bug, and then its fix with a fast test. Returns the arguments of `faultline` that prove
// the fix.
Arguments CommitQuickFix(const GitRepo& repo);

// Returns the arguments with more job flags inserted.
Arguments With(Arguments prove, const Arguments& flags);

// Runs a command with --json, and parses its output.
template <typename Response>
Response Ask(const Fleet& fleet, const Arguments& arguments) {
  Response response;
  Must(FromJson(Must(ReadFile(fleet.Save(arguments + Arguments{"--json"}))), response));
  return response;
}

// Returns all runners, including offline and revoked ones.
std::vector<v1::Runner> RunnersOf(const Fleet& fleet);

// Succeeds if the command exited with 3 and an error that contains the text.
::testing::AssertionResult ExitedInconclusive(const Output& output,
                                              const std::string& expected_text);

// Sends a GET request to a loopback port. Returns the status and the body, such as "200 ok\n".
std::string HttpGet(const std::string& port, const std::string& path);

}  // namespace faultline::testing
