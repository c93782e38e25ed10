// What all parts of a simulation share.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "coordinator/core/batch.h"
#include "coordinator/core/caller.h"
#include "coordinator/core/job_control.h"
#include "tests/sim/nonsense/examples.h"
#include "tests/sim/nonsense/mutator.h"
#include "tests/sim/world/core_test_peer.h"
#include "tests/sim/world/dice.h"
#include "tests/sim/world/rules.h"
#include "tests/sim/world/timeline.h"

namespace faultline::sim {

using coordinator::Batch;
using coordinator::Caller;
using coordinator::CoreTestPeer;
using coordinator::Holder;
using coordinator::JobControl;
using coordinator::JobId;
using coordinator::JobRecords;
using coordinator::RunnerControl;

inline constexpr absl::Duration kMaxDelay = absl::Seconds(45);

// For CoreOptions::max_inline_replay_bytes.
inline constexpr std::size_t kAlwaysInline = std::numeric_limits<std::size_t>::max();

// The chances, in percent, of what goes wrong all the time. All are zero once the world has healed.
struct Weather {
  // For each message.
  int drop = 0;
  int repeat = 0;
  int delay = 0;
  // For each attempt: it ends in a fault, never ends, is claimed to have taken hours, or is
  // declined.
  int fault = 0;
  int hang = 0;
  int overclaim = 0;
  int decline = 0;
  // For each result of the hostile tenant's runner.
  int nonsense = 0;
};

struct RunnerSpec {
  std::string name;
  // Empty for a hosted runner.
  std::string tenant;
  std::string pool;
  std::vector<std::string> labels;
  int slots = 1;
};

// What really happened, as those who did it know. The disk is checked against this.
struct Facts {
  // By the id that each was given when it joined.
  std::map<std::string, RunnerSpec> runners;

  // By tenant and request id.
  std::map<std::pair<std::string, std::string>, JobId> acknowledged_jobs;
  std::set<JobId> asked_to_cancel;
  std::set<std::string> asked_to_suspend;

  // Every attempt that a runner has ended, by NameOf its lease.
  std::map<std::string, std::pair<Holder, v1::Completion>> completions;
  // The auditor takes these as it checks them.
  std::vector<v1::LeaseId> acknowledged_completions;

  // When the coordinator last took in an exchange that it went on to answer.
  std::map<Holder, absl::Duration> last_heard;
  // The coordinator's start, or the end of its last long pause.
  absl::Duration listening_since;
};

struct World {
  Dice dice;
  Timeline timeline;
  coordinator::CoreOptions options;
  Weather weather;
  Facts facts;

  // The network: delivers the message soon, late, twice or never.
  void Send(const std::function<void()>& deliver);

  // Someone whose token has been checked.
  Caller Authenticated(const std::string& tenant, v1::Role role);
};

// How kHostileTenant's users and its runner mutate their messages.
const MutationOptions& HostileMutations();

// A call may be refused or get no answer, but must not meet an error of the coordinator's own.
void RequireNoFailure(const absl::Status& status);

v1::LeaseId LeaseOf(const JobId& job, const coordinator::TaskRecord& task, int attempt);

// For the trace.
std::string Describe(const google::protobuf::Message& message);
std::string NameOf(const JobId& job);
std::string NameOf(const v1::LeaseId& lease);

}  // namespace faultline::sim
