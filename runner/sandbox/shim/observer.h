// Records the programs and paths that a sandbox command (a step) uses, through seccomp user
// notifications. It runs in the shim, the sandbox's first process. docs/sandbox.md describes
// what is recorded.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <map>
#include <string>

#include "runner/sandbox/shim/call_restarter.h"
#include "runner/sandbox/shim/caller.h"
#include "runner/sandbox/shim/descriptor.h"
#include "runner/sandbox/shim/path_log.h"
#include "runner/sandbox/shim/program_log.h"
#include "runner/sandbox/shim/trace_budget.h"
#include "runner/trace/trace.h"

namespace faultline::shim {

// Answers the notifications of one step, and builds its trace.
class Observer {
 public:
  // `listener` must come from InstallObservingFilter.
  Observer(Descriptor listener, const std::string& folder);

  // Call Serve when listener_fd() is readable, and CollectEnded when ended_fd() is.
  int listener_fd() const { return listener_.get(); }
  int ended_fd() const { return programs_.ended_fd(); }

  // Records one call and lets it continue.
  void Serve();
  void CollectEnded() { programs_.CollectEnded(); }

  // Call this with every status that waitpid returns.
  void HandleWaitStatus(pid_t thread, int wait_status);

  // Returns the trace. Programs that are still running have End::kUnknown.
  runner::Trace Finish();

 private:
  void Record(Caller& caller);
  void RecordPath(Caller& caller, bool follow_last_link);
  void RecordExec(Caller& caller);
  void ServePtrace(const Caller& caller, uint64_t id);
  // Answers a notification. An `error` of zero lets the call continue.
  void Reply(uint64_t id, int error = 0);

  Descriptor listener_;
  runner::Trace trace_ = {.complete = true};
  TraceBudget budget_;
  PathLog paths_;
  ProgramLog programs_;
  CallRestarter restarter_;
  // A debugger in the sandbox cannot attach to a thread while the shim ptraces it. This maps each
  // such thread to the notification ids of the ptrace calls that wait for the shim to detach.
  std::multimap<pid_t, uint64_t> waiting_to_attach_;
};

}  // namespace faultline::shim
