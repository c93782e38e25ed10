// Records the programs that a sandbox command starts, and how they end.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runner/sandbox/shim/descriptor.h"
#include "runner/sandbox/shim/trace_budget.h"
#include "runner/trace/trace.h"

namespace faultline::shim {

// Builds a trace's list of programs from exec calls and process exits.
class ProgramLog {
 public:
  explicit ProgramLog(TraceBudget& budget);

  // Returns a descriptor that becomes readable when a recorded process has ended. Call CollectEnded
  // then.
  int ended_fd() const { return epoll_.get(); }
  bool complete() const { return complete_; }

  // Records an exec that is expected to succeed. `program` must have its path, argv and directory
  // set.
  void RecordExec(pid_t thread, runner::TracedProgram program);

  // Call this for every system call that seccomp reports. It removes the thread's last exec from
  // the log if that exec failed.
  void RecordCall(pid_t thread);

  // Records that the thread's process is about to exit or raise a fatal signal. `wait_status` is
  // used if the kernel does not report how the process ended.
  void RecordExitCall(pid_t thread, int wait_status);

  void RecordEnded(pid_t process, int wait_status);
  void CollectEnded();

  std::vector<runner::TracedProgram> TakePrograms();

 private:
  // A running process. `program` is its index in `programs_`, and `announced_status` comes from
  // RecordExitCall.
  struct Process {
    std::size_t program = 0;
    Descriptor pidfd;
    std::optional<int> announced_status;
  };
  struct UnconfirmedExec {
    pid_t process = 0;
    // The process's auxiliary vector before the exec. A successful exec changes it, since it holds
    // the program's addresses.
    std::string auxiliary_vector;
  };

  std::optional<std::size_t> ProgramOfAncestors(pid_t parent) const;
  bool Watch(pid_t process);
  void UndoLastExec(pid_t process);
  void End(pid_t process, std::optional<int> wait_status);

  TraceBudget& budget_;
  Descriptor epoll_;
  bool complete_ = true;
  std::vector<runner::TracedProgram> programs_;
  // The indexes in `programs_` of the execs that turned out to have failed.
  std::set<std::size_t> retracted_;
  // The running processes that have executed a program.
  std::map<pid_t, Process> processes_;
  // The last exec of each thread, until it is known to have succeeded.
  std::map<pid_t, UnconfirmedExec> unconfirmed_;
};

}  // namespace faultline::shim
