// The built programs, driven as a user drives them.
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

  // What --json printed. Anything else ends the test.
  v1::Job job() const;
};

// Whether the command printed this verdict as JSON and exited with this code.
::testing::AssertionResult Concluded(const Output& output, v1::Verdict verdict, int exit_code);

// Whether the command exited with 2 and an error that names this.
::testing::AssertionResult Refused(const Output& output, const std::string& naming);

// A program that runs beside the test, and is killed with this object.
class ChildProgram {
 public:
  // A first word without a slash names a program in build/bin. `env` is added to this process's
  // variables, less Faultline's own.
  ChildProgram(Arguments argv, const fs::path& directory, const Environment& env = {});

  pid_t pid() const { return process_->pid(); }
  void Signal(int signal) const { process_->Signal(signal); }

  // So far.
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

// Runs it to its end.
Output Faultline(const GitRepo& repo, const Arguments& arguments, Environment env = {});

}  // namespace faultline::testing
