#include "tests/e2e/support/fleet.h"

#include <algorithm>

#include "common/ids.h"
#include "common/text.h"

namespace faultline::testing {

Fleet::Fleet(const GitRepo& repo, Arguments coordinator_flags)
    : repo_(repo), coordinator_flags_(std::move(coordinator_flags)) {
  StartCoordinator();
  const bool tls = std::ranges::count(coordinator_flags_, "--tls-cert") > 0;
  env = {{"FAULTLINE_SERVER", (tls ? "grpcs://localhost:" : "grpc://127.0.0.1:") + port_},
         {"FAULTLINE_TOKEN_FILE", data_folder() / "admin.token"}};
}

void Fleet::StartCoordinator() {
  const Arguments words = {"faultline-coordinator", "--data-dir=" + data_folder().string(),
                           "--listen=127.0.0.1:" + port_, "--http-listen=127.0.0.1:" + http_port_};
  coordinator_.emplace(words + coordinator_flags_, repo_.scratch(),
                       Environment{{"FAULTLINE_LOG_FORMAT", "text"}});
  port_ = coordinator_->AwaitLog("serving gRPC on port ");
  http_port_ = coordinator_->AwaitLog("serving HTTP on port ");
}

ChildProgram& Fleet::AddRunner(const Arguments& flags, const Arguments& token_flags) {
  Environment settings = RunnerSettings(fmt::format("cache-{}", runners_.size() + 1));
  settings["FAULTLINE_TOKEN_FILE"] = Save(Arguments{"runners", "token"} + token_flags);
  ChildProgram& runner =
      runners_.emplace_back(Arguments{"faultline-runner"} + flags, repo_.scratch(), settings);
  runner.AwaitLog("info connected");
  return runner;
}

Environment Fleet::RunnerSettings(const std::string& cache) const {
  Environment settings = env;
  settings.erase("FAULTLINE_TOKEN_FILE");
  settings["FAULTLINE_CACHE_DIR"] = repo_.scratch() / cache;
  settings["FAULTLINE_ALLOW_REPO"] = repo_.scratch();
  settings["FAULTLINE_SLOTS"] = "2";
  settings["FAULTLINE_LOG_FORMAT"] = "text";
  return settings;
}

ChildProgram Fleet::Start(const Arguments& arguments) const {
  return StartFaultline(repo_, arguments, env);
}

std::string Fleet::Save(const Arguments& arguments) const {
  const Output output = Run(arguments);
  if (output.exit_code != 0) Must(Fault("{}: {}", ShellJoin(arguments), output.err));
  const fs::path file = repo_.scratch() / ("saved-" + RandomHex(4));
  Must(WriteFile(file, output.out));
  return file;
}

}  // namespace faultline::testing
