// Records the programs that start, and how they end.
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

class ProgramLog {
 public:
  explicit ProgramLog(TraceBudget& budget);

  // Readable when CollectEnded has work.
  int ended_fd() const { return epoll_.get(); }
  bool complete() const { return complete_; }

  // For an exec that is expected to succeed. `program` has its path, argv and directory.
  void RecordExec(pid_t thread, runner::TracedProgram program);

  // For every observed call. Takes back the thread's last exec if that turns out to have failed.
  void RecordCall(pid_t thread);

  // The thread's process is about to exit, or raises a fatal signal. That is taken as its end if
  // the kernel tells no other.
  void RecordExitCall(pid_t thread, int wait_status);

  void RecordEnded(pid_t process, int wait_status);
  void CollectEnded();

  std::vector<runner::TracedProgram> TakePrograms();

 private:
  struct Process {
    std::size_t program = 0;
    Descriptor pidfd;
    std::optional<int> announced_status;
  };
  struct UnconfirmedExec {
    pid_t process = 0;
    // Differs after a successful exec, since it holds the program's addresses.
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
  std::set<std::size_t> retracted_;
  // The live processes that have executed a program.
  std::map<pid_t, Process> processes_;
  // By thread.
  std::map<pid_t, UnconfirmedExec> unconfirmed_;
};

}  // namespace faultline::shim
