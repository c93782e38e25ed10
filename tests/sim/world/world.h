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
#include "tests/sim/generators/examples.h"
#include "tests/sim/generators/mutator.h"
#include "tests/sim/generators/rng.h"
#include "tests/sim/world/core_test_peer.h"
#include "tests/sim/world/rules.h"
#include "tests/sim/world/timeline.h"

namespace faultline::sim {

using coordinator::Batch;
using coordinator::Caller;
using coordinator::CoreTestPeer;
using coordinator::JobControl;
using coordinator::JobId;
using coordinator::JobRecords;
using coordinator::RunnerControl;
using coordinator::SessionId;

inline constexpr absl::Duration kMaxDelay = absl::Seconds(45);

// For CoreOptions::max_inline_replay_bytes.
inline constexpr std::size_t kAlwaysInline = std::numeric_limits<std::size_t>::max();

// The probabilities, in percent, of the continuous faults. All are zero after the fault phase.
struct FaultRates {
  // For each message.
  int drop = 0;
  int repeat = 0;
  int delay = 0;
  // For each attempt: that it ends in a fault, hangs, reports hours of sandbox time, or is
  // declined.
  int fault = 0;
  int hang = 0;
  int overclaim = 0;
  int decline = 0;
  // For each result of the hostile tenant's runner.
  int distort = 0;
};

struct RunnerSpec {
  std::string name;
  // Empty for a hosted runner.
  std::string tenant;
  std::string pool;
  std::vector<std::string> labels;
  int slots = 1;
};

// What the simulated clients and runners actually did and saw. The disk is checked against this.
struct GroundTruth {
  // Keyed by runner id.
  std::map<std::string, RunnerSpec> runners;

  // Keyed by tenant and request id.
  std::map<std::pair<std::string, std::string>, JobId> acknowledged_jobs;
  std::set<JobId> asked_to_cancel;
  std::set<std::string> asked_to_suspend;

  // Every attempt that a runner has ended, by NameOf its lease.
  std::map<std::string, std::pair<SessionId, v1::Completion>> completions;
  // The auditor removes these as it checks them.
  std::vector<v1::LeaseId> acknowledged_completions;

  // When the coordinator last received an exchange that it later answered.
  std::map<SessionId, absl::Duration> last_heard;
  // The coordinator's start, or the end of its last long pause.
  absl::Duration listening_since;
};

struct World {
  Rng rng;
  Timeline timeline;
  coordinator::CoreOptions options;
  FaultRates fault_rates;
  GroundTruth truth;

  // The simulated network: delivers the message promptly, late, twice or never.
  void Send(const std::function<void()>& deliver);

  // Returns an authenticated caller with this role.
  Caller Authenticated(const std::string& tenant, v1::Role role);
};

// How kHostileTenant's users and its runner mutate their messages.
const MutationOptions& HostileMutations();

// Fails the simulation on an internal error. A refusal or a missing answer is allowed.
void RequireNoFailure(const absl::Status& status);

v1::LeaseId LeaseOf(const JobId& job, const coordinator::TaskRecord& task, int attempt);

// Formats a message for the trace.
std::string Describe(const google::protobuf::Message& message);
std::string NameOf(const JobId& job);
std::string NameOf(const v1::LeaseId& lease);

}  // namespace faultline::sim
