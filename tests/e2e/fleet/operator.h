// What the tests of running a fleet share.
#pragma once

#include <string>
#include <vector>

#include "common/messages.h"
#include "faultline/v1/fleet_service.pb.h"
#include "tests/e2e/support/fleet.h"

namespace faultline::testing {

// Commits a bug, then its fix with a test that takes no time. Returns the words that prove it.
Arguments CommitQuickFix(const GitRepo& repo);

// The same words with more flags for the job.
Arguments With(Arguments prove, const Arguments& flags);

// What a command prints with --json.
template <typename Response>
Response Ask(const Fleet& fleet, const Arguments& arguments) {
  Response response;
  Must(FromJson(Must(ReadFile(fleet.Save(arguments + Arguments{"--json"}))), response));
  return response;
}

// Offline and revoked ones too.
std::vector<v1::Runner> RunnersOf(const Fleet& fleet);

// Whether the command exited with 3 and an error that names this.
::testing::AssertionResult ExitedInconclusive(const Output& output, const std::string& naming);

// "200 ok\n", from a port of loopback.
std::string HttpGet(const std::string& port, const std::string& path);

}  // namespace faultline::testing
