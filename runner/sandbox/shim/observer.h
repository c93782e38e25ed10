// Observes a step through seccomp's user notifications. docs/observation.md says why and what.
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

class Observer {
 public:
  // `listener` is from InstallObservingFilter.
  Observer(Descriptor listener, const std::string& folder);

  // When these are readable, call Serve and CollectEnded.
  int listener_fd() const { return listener_.get(); }
  int ended_fd() const { return programs_.ended_fd(); }

  // Records one call and lets it go on.
  void Serve();
  void CollectEnded() { programs_.CollectEnded(); }

  // Takes every status that waitpid gives.
  void HandleWaitStatus(pid_t thread, int wait_status);

  // Programs that are still running have an unknown end.
  runner::Trace Finish();

 private:
  void Record(Caller& caller);
  void RecordPath(Caller& caller, bool follow_last_link);
  void RecordExec(Caller& caller);
  void ServePtrace(const Caller& caller, uint64_t id);
  // Zero lets the call go on.
  void Reply(uint64_t id, int error = 0);

  Descriptor listener_;
  runner::Trace trace_ = {.complete = true};
  TraceBudget budget_;
  PathLog paths_;
  ProgramLog programs_;
  CallRestarter restarter_;
  // Debuggers' calls that wait until the shim has let go of the thread that they attach to.
  std::multimap<pid_t, uint64_t> waiting_to_attach_;
};

}  // namespace faultline::shim
