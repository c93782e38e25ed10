// Runs the built programs as a user would.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/process.h"
#include "faultline/v1/job.pb.h"
#include "tests/support/git_repo.h"
#include "tests/support/testing.h"

namespace faultline::testing {

using Arguments = std::vector<std::string>;

Arguments operator+(Arguments left, const Arguments& right);

struct Output {
  int exit_code = 0;
  std::string out;
  std::string err;

  // Parses the output of --json. Fails the test if it is not a job.
  v1::Job job() const;
};

// Succeeds if the command printed this verdict as JSON and exited with this code.
::testing::AssertionResult Concluded(const Output& output, v1::Verdict verdict, int exit_code);

// Succeeds if the command exited with 2 and an error that contains the text.
::testing::AssertionResult Refused(const Output& output, const std::string& expected_text);

// A child process of the test. It is killed when this object is destroyed.
class ChildProgram {
 public:
  // If `argv[0]` has no slash, it names a program in build/bin. The environment is this process's
  // without Faultline's variables, plus `env`.
  ChildProgram(Arguments argv, const fs::path& directory, const Environment& env = {});

  pid_t pid() const { return process_->pid(); }
  void Signal(int signal) const { process_->Signal(signal); }

  // These return the output so far.
  std::string out() const { return Must(ReadFile(files_.path() / "out")); }
  std::string err() const { return Must(ReadFile(files_.path() / "err")); }

  // Waits until standard error holds this text, and returns the rest of its line.
  std::string AwaitLog(const std::string& text) const;

  Output Wait();

 private:
  TempFolder files_ = Scratch();
  std::optional<Process> process_;
};

// Starts `faultline` in the repository, with a data folder beside it.
ChildProgram StartFaultline(const GitRepo& repo, const Arguments& arguments, Environment env = {});

// Like StartFaultline, but waits for the command to exit.
Output Faultline(const GitRepo& repo, const Arguments& arguments, Environment env = {});

}  // namespace faultline::testing
