#include "tests/e2e/support/pausing_fix.h"

#include <csignal>
#include <thread>

#include "absl/strings/numbers.h"
#include "common/ids.h"
#include "common/signals.h"

namespace faultline::testing {

PausingFix::PausingFix(const GitRepo& repo) : seconds_(fmt::format("280.{}", RandomNumber())) {
  repo.Commit({{"limit.conf", "limit=10\n"}});
  fix_ = repo.Commit({
      {"limit.conf", "limit=100\n"},
      {"tests/limit.sh",
       fmt::format("echo at the gate\nsleep {}\ngrep -qx limit=100 limit.conf\n", seconds_)},
  });
}

Arguments PausingFix::Prove(const Arguments& flags) const {
  return Arguments{"prove", fix_, "--json", "--fails-by=exit-code"} + flags +
         Arguments{"--", "sh", "tests/limit.sh"};
}

std::vector<pid_t> PausingFix::Waiting() const {
  const std::string command_line = fmt::format("sleep{0}{1}{0}", '\0', seconds_);
  std::vector<pid_t> waiting;
  for (const fs::path& entry : Must(ListFolder("/proc"))) {
    pid_t pid = 0;
    if (absl::SimpleAtoi(entry.filename().string(), &pid) &&
        ReadFile(entry / "cmdline").value_or("") == command_line) {
      waiting.push_back(pid);
    }
  }
  return waiting;
}

void PausingFix::AwaitWaiting(std::size_t runs) const {
  if (!Eventually([&] { return Waiting().size() == runs; })) {
    Must(Fault("{} runs are at the gate, not {}", Waiting().size(), runs));
  }
}

Output PausingFix::ResumeUntilExit(ChildProgram& command) const {
  const std::jthread keeper([this](const std::stop_token& stop) {
    while (SleepFor(absl::Milliseconds(20), stop)) {
      for (const pid_t pid : Waiting()) kill(pid, SIGKILL);
    }
  });
  return command.Wait();
}

}  // namespace faultline::testing
