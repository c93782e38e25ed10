#include "tests/sim/world/model_runner.h"

#include "common/capabilities.h"
#include "coordinator/accounts/join_tokens.h"
#include "tests/sim/world/oracle.h"

namespace faultline::sim {
namespace {

constexpr absl::Duration kCallTimeout = absl::Seconds(12);
constexpr absl::Duration kMaxRetryPause = absl::Seconds(4);

v1::RunnerProfile ProfileOf(const RunnerSpec& spec) {
  static const std::vector<std::string> capabilities = KnownCapabilities();
  v1::RunnerProfile profile;
  profile.set_slots(spec.slots);
  profile.mutable_capabilities()->Assign(capabilities.begin(), capabilities.end());
  profile.add_capabilities(std::string(kModelCapability));
  profile.mutable_labels()->Assign(spec.labels.begin(), spec.labels.end());
  return profile;
}

v1::AppendLogRequest SomeOutput(const v1::LeaseId& lease, uint64_t offset) {
  v1::AppendLogRequest request;
  *request.mutable_lease() = lease;
  request.set_offset(offset);
  request.set_data(".");
  return request;
}

}  // namespace

ModelRunner::ModelRunner(World& world, Host& host, RunnerSpec spec)
    : world_(world), host_(host), spec_(std::move(spec)) {
  After(world_.rng.UpTo(absl::Seconds(5)), [this] { Start(); });
}

void ModelRunner::Kill() {
  if (!process_) return;
  world_.timeline.Count("runner ended", process_->session);
  // A process that dies closes its connection. A machine that dies does not.
  if (world_.rng.Percent(50)) host_.HangUp({id(), process_->session}, process_->sequence);
  SwitchOff();
  After(world_.rng.UpTo(kMaxOutage / 2), [this] { Start(); });
}

void ModelRunner::Terminate() {
  if (!process_) return;
  world_.timeline.Count("runner terminated", process_->session);
  process_->draining = true;
  After(kMaxOutage / 2, [this] { Kill(); });
  ReportNow();
}

void ModelRunner::Partition() {
  cut_off_until_ = world_.timeline.now() + world_.rng.UpTo(kMaxOutage);
  world_.timeline.Count("runner cut off", spec_.name);
}

void ModelRunner::BecomeUnhealthy() {
  if (!process_) return;
  world_.timeline.Count("runner unhealthy", process_->session);
  unhealthy_until_ = world_.timeline.now() + world_.rng.UpTo(kMaxOutage / 2);
  for (auto& [name, slot] : process_->slots) End(slot, std::nullopt);
  ReportNow();
}

void ModelRunner::SwitchOff() {
  ++generation_;
  process_.reset();
}

void ModelRunner::After(absl::Duration delay, std::function<void()> action) {
  world_.timeline.After(delay, [this, generation = generation_, action = std::move(action)] {
    if (generation == generation_) action();
  });
}

void ModelRunner::Start() {
  if (id().empty()) return Join();
  process_ = Process{.session = fmt::format("{}.{}", spec_.name, ++generation_),
                     .ignores_expiry = world_.rng.Percent(50)};
  world_.timeline.Note("{} started", process_->session);
  Exchange();
}

void ModelRunner::Join() {
  const bool hosted = spec_.tenant.empty();
  const std::string owner = hosted ? coordinator::kHostedOwner : spec_.tenant;
  Caller joiner = world_.Authenticated(owner, v1::ROLE_UNSPECIFIED);
  joiner.token.mutable_enrolment()->set_hosted(hosted);
  joiner.token.mutable_enrolment()->set_pool(spec_.pool);

  const auto join = [this, joiner](Batch& batch) mutable {
    // Each arrival of a call gets entropy of its own.
    joiner.entropy = world_.Authenticated(joiner.tenant, joiner.role).entropy;
    return coordinator::Join(joiner, {}, batch);
  };
  const auto joined = [this, joiner, generation = generation_](const auto& response) {
    if (generation != generation_ || !response.ok()) return;
    caller_ = joiner;
    caller_.token.set_runner(response->runner_id());
    world_.truth.runners[id()] = spec_;
    Start();
  };
  host_.Call<v1::JoinResponse>(join, joined);
  After(kMaxRetryPause, [this] { Join(); });
}

void ModelRunner::Exchange() {
  process_->call = std::make_shared<v1::ExchangeRequest>(Report());
  const v1::ExchangeRequest& request = *process_->call;
  const auto receive = [this, generation = generation_, sequence = request.sequence(),
                        sent = world_.timeline.now()](const auto& response) {
    const bool awaited =
        generation == generation_ && process_->call && process_->sequence == sequence;
    if (awaited && (!CutOff() || absl::IsDeadlineExceeded(response.status()))) {
      Receive(response, sent);
    }
  };
  if (!CutOff()) {
    host_.Exchange(caller_, process_->call, receive);
    for (const v1::LeaseId& lease : request.running()) {
      host_.AppendLog(SomeOutput(lease, request.sequence()));
    }
  }
  After(kCallTimeout, [receive] {
    receive(absl::StatusOr<v1::ExchangeResponse>(absl::DeadlineExceededError("no reply")));
  });
}

v1::ExchangeRequest ModelRunner::Report() {
  v1::ExchangeRequest request;
  request.set_session_id(process_->session);
  request.set_sequence(++process_->sequence);
  request.set_draining(process_->draining);
  if (world_.timeline.now() < unhealthy_until_) request.set_problem("the disk is full");
  if (process_->profile_wanted) *request.mutable_profile() = ProfileOf(spec_);
  for (auto& [name, slot] : process_->slots) {
    if (slot.deadline <= world_.timeline.now() && !process_->ignores_expiry)
      End(slot, std::nullopt);
    if (slot.completion) {
      *request.add_completions() = *slot.completion;
    } else {
      *request.add_running() = slot.grant.lease();
    }
  }
  world_.timeline.Note("{} sends exchange {}: {} running, {} ended", process_->session,
                       request.sequence(), request.running_size(), request.completions_size());
  return request;
}

void ModelRunner::Receive(const absl::StatusOr<v1::ExchangeResponse>& response,
                          absl::Duration sent) {
  const auto call = std::exchange(process_->call, nullptr);
  const v1::ExchangeRequest& request = *call;
  RequireNoFailure(response.status());
  if (absl::IsInvalidArgument(response.status()) && spec_.tenant == kHostileTenant) return Kill();
  if (absl::IsPermissionDenied(response.status())) {
    world_.timeline.Count("runner refused", process_->session);
    Kill();
    caller_.token.clear_runner();
    return;
  }
  if (!response.ok()) {
    world_.timeline.Note("{} gets {}", process_->session, response.status().ToString());
    return After(world_.rng.UpTo(kMaxRetryPause), [this] { Exchange(); });
  }

  std::map<std::string, Slot>& slots = process_->slots;
  const absl::Duration deadline = sent + FromProto(response->lease_duration());
  process_->profile_wanted = response->profile_wanted();
  for (const v1::Completion& completion : request.completions()) {
    slots.erase(NameOf(completion.lease()));
    world_.truth.acknowledged_completions.push_back(completion.lease());
  }
  for (const v1::LeaseId& lease : request.running()) slots.at(NameOf(lease)).deadline = deadline;
  for (const v1::LeaseId& lease : response->revoked()) slots.erase(NameOf(lease));
  for (const v1::Grant& grant : response->grants()) Begin(grant, deadline);

  const bool leaves = request.draining() && slots.empty();
  leaves ? Kill() : Exchange();
}

// Replaces the pending exchange with a new one, unless it carries completions and so returns at
// once.
void ModelRunner::ReportNow() {
  if (!process_->call || !process_->call->completions().empty()) return;
  if (!CutOff()) host_.HangUp({id(), process_->session}, process_->sequence);
  Exchange();
}

void ModelRunner::Begin(const v1::Grant& grant, absl::Duration deadline) {
  const std::string name = NameOf(grant.lease());
  const std::string& tenant = spec_.tenant.empty() ? grant.lease().tenant() : spec_.tenant;
  const bool hostile = grant.lease().tenant() == kHostileTenant;
  // The hostile tenant's jobs may name any address.
  const bool theirs = hostile ? tenant == kHostileTenant
                              : grant.task().repository().url().starts_with(OrganisationOf(tenant));
  Require(theirs, rules::kRouting, "{} was given {}, in {}", spec_.name, name,
          grant.task().repository().url());
  Require(!process_->slots.contains(name) && !world_.truth.completions.contains(name),
          rules::kOneResult, "{} was given to be run a second time", name);
  process_->slots[name] = {.grant = grant, .start = world_.timeline.now(), .deadline = deadline};

  // A hostile task may state a timeout that is longer than the simulation.
  if (!hostile && world_.rng.Percent(world_.fault_rates.hang))
    return world_.timeline.Count("task hangs", name);
  const absl::Duration max = world_.rng.Percent(85) ? absl::Seconds(5) : absl::Seconds(50);
  After(world_.rng.UpTo(max), [this, name] {
    const auto slot = process_->slots.find(name);
    if (slot == process_->slots.end() || slot->second.completion) return;
    End(slot->second, Work(slot->second.grant));
    ReportNow();
  });
}

void ModelRunner::End(Slot& slot, std::optional<v1::TaskResult> result) {
  if (slot.completion) return;
  v1::Completion& completion = slot.completion.emplace();
  *completion.mutable_lease() = slot.grant.lease();
  if (result) *completion.mutable_result() = *std::move(result);
  if (completion.has_result() && world_.rng.Percent(world_.fault_rates.decline)) {
    completion.mutable_decline()->set_reason("a tool is missing");
    if (world_.rng.Percent(50)) completion.clear_result();
    process_->has_declined = true;
  }
  const bool overclaims = world_.rng.Percent(world_.fault_rates.overclaim);
  *completion.mutable_sandbox_time() =
      ToProto(overclaims ? absl::Hours(9) : world_.timeline.now() - slot.start);
  world_.truth.completions[NameOf(completion.lease())] = {{id(), process_->session}, completion};
}

// Computes a task's result, and marks it with its lease so that the auditor can tell attempts
// apart.
v1::TaskResult ModelRunner::Work(const v1::Grant& grant) {
  if (grant.lease().tenant() == kHostileTenant) return WorkForHostileTenant(grant.task());
  v1::TaskResult result = TrueAnswer(grant.task());
  if (result.has_run()) result.mutable_run()->set_tool(NameOf(grant.lease()));
  if (world_.rng.Percent(world_.fault_rates.fault)) {
    result.clear_uploads();
    result.set_fault("the sandbox broke in " + NameOf(grant.lease()));
  }
  return result;
}

v1::TaskResult ModelRunner::WorkForHostileTenant(const v1::Task& task) {
  v1::TaskResult result = repository_.Answer(task);
  if (spec_.tenant != kHostileTenant || !world_.rng.Percent(world_.fault_rates.distort))
    return result;
  Distort(result, HostileMutations(), world_.rng);
  if (world_.rng.Percent(30)) repository_.Remember(task, result);
  world_.timeline.Count("result distorted", world_.timeline.tracing() ? Describe(result) : "");
  return result;
}

}  // namespace faultline::sim
