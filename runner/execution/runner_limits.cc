#include "runner/execution/runner_limits.h"

#include "common/clock.h"

namespace faultline::runner {
namespace {

// A cap of zero means that there is no cap.
template <typename Amount>
bool ExceedsCap(Amount asked, Amount cap) {
  return cap != Amount() && asked > cap;
}

}  // namespace

std::optional<std::string> ReasonToTryAnotherRunner(const v1::RunTask& task, v1::Cause cause,
                                                    const ExecutorOptions& options) {
  const v1::Limits& asked = task.project().limits();
  const v1::Limits& caps = options.caps;
  if (cause == v1::CAUSE_TOOL_MISSING) return "This runner lacks a program that the command needs.";
  if (cause == v1::CAUSE_SETUP_ERROR && !options.dangerously_give_setup_a_network &&
      options.setup_access.empty()) {
    return "The setup failed, and this runner gives it no network.";
  }
  const auto& timeout = task.command().has_timeout() ? task.command().timeout() : asked.timeout();
  if (cause == v1::CAUSE_TIMEOUT && ExceedsCap(FromProto(timeout), FromProto(caps.timeout()))) {
    return "The run timed out, and this runner's --max-time is less than it asks for.";
  }
  if (cause == v1::CAUSE_RESOURCE_CAP && (ExceedsCap(asked.memory_bytes(), caps.memory_bytes()) ||
                                          ExceedsCap(asked.disk_bytes(), caps.disk_bytes()) ||
                                          ExceedsCap(asked.processes(), caps.processes()))) {
    return "The run reached a cap, and this runner allows less than the project asks for.";
  }
  return std::nullopt;
}

}  // namespace faultline::runner
