#include "runner/sandbox/shim/program_log.h"

#include <sys/epoll.h>
#include <sys/wait.h>

#include <utility>

#include "runner/sandbox/shim/caller.h"
#include "runner/sandbox/shim/process_status.h"

namespace faultline::shim {
namespace {

using runner::TracedProgram;

std::string AuxiliaryVectorOf(pid_t thread) {
  constexpr std::size_t kMaxAuxiliaryVectorBytes = 1024;
  return ReadStart(ProcPath(thread, "auxv"), kMaxAuxiliaryVectorBytes);
}

bool ChargeBudget(const TracedProgram& program, TraceBudget& budget) {
  for (const std::string& word : program.argv) budget.Take(word.size());
  // fs::path stores each component a second time, with more overhead than the component's size.
  constexpr std::size_t kPathFactor = 8;
  return budget.Take(sizeof program + kPathFactor * (program.path.native().size() +
                                                     program.directory.native().size()));
}

}  // namespace

ProgramLog::ProgramLog(TraceBudget& budget)
    : budget_(budget), epoll_(epoll_create1(EPOLL_CLOEXEC)) {}

void ProgramLog::RecordExec(pid_t thread, TracedProgram program) {
  // Record the ended processes first, since this process may have reused the id of one of them.
  CollectEnded();
  const ProcessIds ids = IdsOf(thread);
  if (ids.process == 0 || !ChargeBudget(program, budget_)) return;

  program.pid = ids.process;
  if (const auto known = processes_.find(ids.process); known != processes_.end()) {
    program.parent = known->second.program;
    programs_[known->second.program].end = TracedProgram::End::kReplaced;
  } else if (Watch(ids.process)) {
    program.parent = ProgramOfAncestors(ids.parent);
  } else {
    complete_ = false;
    return;
  }
  processes_[ids.process].program = programs_.size();
  programs_.push_back(std::move(program));
  // RecordCall checks at this thread's next call whether the exec failed. If a thread other than
  // the main thread executes successfully, the kernel gives it the process's id. No further call
  // then comes under its old id, so its entry here stays until the process ends.
  unconfirmed_[thread] = {.process = ids.process, .auxiliary_vector = AuxiliaryVectorOf(thread)};
}

void ProgramLog::RecordCall(pid_t thread) {
  const auto exec = unconfirmed_.extract(thread);
  if (exec && exec.mapped().auxiliary_vector == AuxiliaryVectorOf(thread)) {
    UndoLastExec(exec.mapped().process);
  }
}

void ProgramLog::RecordExitCall(pid_t thread, int wait_status) {
  const auto process = processes_.find(IdsOf(thread).process);
  if (process != processes_.end()) process->second.announced_status = wait_status;
}

void ProgramLog::RecordEnded(pid_t process, int wait_status) {
  End(process, wait_status);
}

void ProgramLog::CollectEnded() {
  epoll_event event{};
  while (epoll_wait(epoll_.get(), &event, 1, 0) == 1) {
    const auto process = static_cast<pid_t>(event.data.u32);
    End(process, ExitStatusOf(process, processes_.at(process).pidfd));
  }
}

std::vector<TracedProgram> ProgramLog::TakePrograms() {
  std::vector<TracedProgram> kept;
  // A program whose exec failed is dropped, and its children are assigned to its parent.
  std::vector<std::optional<std::size_t>> new_index(programs_.size());
  for (std::size_t index = 0; index < programs_.size(); ++index) {
    TracedProgram& program = programs_[index];
    if (program.parent) program.parent = new_index[*program.parent];
    if (retracted_.contains(index)) {
      new_index[index] = program.parent;
    } else {
      new_index[index] = kept.size();
      kept.push_back(std::move(program));
    }
  }
  return kept;
}

std::optional<std::size_t> ProgramLog::ProgramOfAncestors(pid_t parent) const {
  for (; parent > 1; parent = IdsOf(parent).parent) {
    if (const auto known = processes_.find(parent); known != processes_.end()) {
      return known->second.program;
    }
  }
  // An orphan's parent is process 1, so the orphan is attributed to the first program, which is the
  // sandbox command itself.
  if (programs_.empty()) return std::nullopt;
  return 0;
}

bool ProgramLog::Watch(pid_t process) {
  Descriptor pidfd = OpenPidfd(process);
  epoll_event event = {.events = EPOLLIN, .data = {.u32 = static_cast<uint32_t>(process)}};
  if (epoll_ctl(epoll_.get(), EPOLL_CTL_ADD, pidfd.get(), &event) != 0) return false;
  processes_[process].pidfd = std::move(pidfd);
  return true;
}

void ProgramLog::UndoLastExec(pid_t process) {
  std::size_t& index = processes_.at(process).program;
  retracted_.insert(index);
  const std::optional<std::size_t> parent = programs_[index].parent;
  if (parent && programs_[*parent].pid == process) {
    index = *parent;
    programs_[index].end = TracedProgram::End::kUnknown;
  }
}

void ProgramLog::End(pid_t process, std::optional<int> wait_status) {
  const auto ended = processes_.extract(process);
  if (!ended) return;
  std::erase_if(unconfirmed_, [&](const auto& exec) { return exec.second.process == process; });

  if (!wait_status) wait_status = ended.mapped().announced_status;
  TracedProgram& program = programs_[ended.mapped().program];
  // A process that ended without calling exit was killed.
  const bool exited = wait_status && WIFEXITED(*wait_status);
  program.end = exited ? TracedProgram::End::kExited : TracedProgram::End::kSignalled;
  if (wait_status) program.code = exited ? WEXITSTATUS(*wait_status) : WTERMSIG(*wait_status);
}

}  // namespace faultline::shim
