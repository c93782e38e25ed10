#include "tests/e2e/fleet/operator.h"

#include <httplib.h>

#include "common/text.h"

namespace faultline::testing {

Arguments CommitQuickFix(const GitRepo& repo) {
  repo.Commit({{"limit.conf", "limit=10\n"}});
  const std::string fix =
      repo.Commit({{"limit.conf", "limit=100\n"},
                   {"tests/limit.sh", "cat limit.conf\ngrep -qx limit=100 limit.conf\n"}});
  return {"prove", fix, "--json", "--fails-by=exit-code", "--", "sh", "tests/limit.sh"};
}

Arguments With(Arguments prove, const Arguments& flags) {
  prove.insert(std::ranges::find(prove, "--"), flags.begin(), flags.end());
  return prove;
}

std::vector<v1::Runner> RunnersOf(const Fleet& fleet) {
  const auto list = Ask<v1::ListRunnersResponse>(fleet, {"runners", "list", "--all"});
  return {list.runners().begin(), list.runners().end()};
}

::testing::AssertionResult ExitedInconclusive(const Output& output,
                                              const std::string& expected_text) {
  if (output.exit_code == 3 && Contains(output.err, expected_text))
    return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "exit " << output.exit_code << "\n" << output.err;
}

std::string HttpGet(const std::string& port, const std::string& path) {
  httplib::Client client("127.0.0.1", std::stoi(port));
  client.set_read_timeout(std::chrono::minutes(1));
  const httplib::Result result = client.Get(path);
  return result ? fmt::format("{} {}", result->status, result->body) : "no answer";
}

}  // namespace faultline::testing
