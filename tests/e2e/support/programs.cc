#include "tests/e2e/support/programs.h"

#include <fcntl.h>

#include "common/messages.h"
#include "common/text.h"

namespace faultline::testing {
namespace {

::testing::AssertionResult Unexpected(const Output& output) {
  return ::testing::AssertionFailure() << "exit " << output.exit_code << "\n"
                                       << Truncate(output.out, 3000) << output.err;
}

}  // namespace

Arguments operator+(Arguments left, const Arguments& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

v1::Job Output::job() const {
  v1::Job job;
  Must(WithContext(FromJson(out, job), fmt::format("exit {} and no job: {}", exit_code, err)));
  return job;
}

::testing::AssertionResult Concluded(const Output& output, v1::Verdict verdict, int exit_code) {
  const bool right = output.exit_code == exit_code && output.job().verdict() == verdict;
  return right ? ::testing::AssertionSuccess() : Unexpected(output);
}

::testing::AssertionResult Refused(const Output& output, const std::string& expected_text) {
  const bool right = output.exit_code == 2 && Contains(output.err, expected_text);
  return right ? ::testing::AssertionSuccess() : Unexpected(output);
}

ChildProgram::ChildProgram(Arguments argv, const fs::path& directory, const Environment& env) {
  if (!Contains(argv.front(), "/")) argv.front() = BuildFolder() / "bin" / argv.front();
  Environment whole = CurrentEnvironment();
  std::erase_if(whole, [](const auto& entry) { return entry.first.starts_with("FAULTLINE_"); });
  for (const auto& [name, value] : env) whole[name] = value;

  const Fd out = Must(Open(files_.path() / "out", O_WRONLY | O_CREAT));
  const Fd err = Must(Open(files_.path() / "err", O_WRONLY | O_CREAT));
  process_.emplace(Must(Process::Start({.argv = std::move(argv),
                                        .env = std::move(whole),
                                        .directory = directory,
                                        .fds = {{1, out.get()}, {2, err.get()}}})));
}

std::string ChildProgram::AwaitLog(const std::string& text) const {
  std::string log;
  const bool seen = Eventually([&] {
    log = err();
    return Contains(log, text) && log.ends_with('\n');
  });
  if (!seen) Must(Fault("'{}' never appeared in: {}", text, log));
  return std::string(FirstLine(std::string_view(log).substr(log.find(text) + text.size())));
}

Output ChildProgram::Wait() {
  const std::optional<int> exit_code = process_->Wait(absl::Minutes(4));
  if (!exit_code) Must(Fault("the program did not end: {}", err()));
  return {*exit_code, out(), err()};
}

ChildProgram StartFaultline(const GitRepo& repo, const Arguments& arguments, Environment env) {
  env.try_emplace("FAULTLINE_DATA_DIR", repo.scratch() / "data");
  return {Arguments{"faultline"} + arguments, repo.path(), env};
}

Output Faultline(const GitRepo& repo, const Arguments& arguments, Environment env) {
  return StartFaultline(repo, arguments, std::move(env)).Wait();
}

}  // namespace faultline::testing
