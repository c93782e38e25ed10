#include "tests/sim/world/model_runner.h"

#include "common/capabilities.h"
#include "coordinator/accounts/join_tokens.h"
#include "tests/sim/world/truth.h"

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
  After(world_.dice.UpTo(absl::Seconds(5)), [this] { Start(); });
}

void ModelRunner::Kill() {
  if (!process_) return;
  world_.timeline.Count("runner ended", process_->session);
  // A process that dies closes its connection. A machine that dies does not.
  if (world_.dice.Percent(50)) host_.HangUp({id(), process_->session}, process_->sequence);
  SwitchOff();
  After(world_.dice.UpTo(kMaxOutage / 2), [this] { Start(); });
}

void ModelRunner::Terminate() {
  if (!process_) return;
  world_.timeline.Count("runner terminated", process_->session);
  process_->draining = true;
  After(kMaxOutage / 2, [this] { Kill(); });
  TellNews();
}

void ModelRunner::Partition() {
  cut_off_until_ = world_.timeline.now() + world_.dice.UpTo(kMaxOutage);
  world_.timeline.Count("runner cut off", spec_.name);
}

void ModelRunner::TurnUnfit() {
  if (!process_) return;
  world_.timeline.Count("runner unfit", process_->session);
  unfit_until_ = world_.timeline.now() + world_.dice.UpTo(kMaxOutage / 2);
  for (auto& [name, slot] : process_->slots) End(slot, std::nullopt);
  TellNews();
}

void ModelRunner::SwitchOff() {
  ++life_;
  process_.reset();
}

void ModelRunner::After(absl::Duration delay, std::function<void()> action) {
  world_.timeline.After(delay, [this, life = life_, action = std::move(action)] {
    if (life == life_) action();
  });
}

void ModelRunner::Start() {
  if (id().empty()) return Join();
  process_ = Process{.session = fmt::format("{}.{}", spec_.name, ++life_),
                     .stubborn = world_.dice.Percent(50)};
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
  const auto joined = [this, joiner, life = life_](const auto& response) {
    if (life != life_ || !response.ok()) return;
    caller_ = joiner;
    caller_.token.set_runner(response->runner_id());
    world_.facts.runners[id()] = spec_;
    Start();
  };
  host_.Call<v1::JoinResponse>(join, joined);
  After(kMaxRetryPause, [this] { Join(); });
}

void ModelRunner::Exchange() {
  process_->call = std::make_shared<v1::ExchangeRequest>(Report());
  const v1::ExchangeRequest& request = *process_->call;
  const auto receive = [this, life = life_, sequence = request.sequence(),
                        sent = world_.timeline.now()](const auto& response) {
    const bool awaited = life == life_ && process_->call && process_->sequence == sequence;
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
  if (world_.timeline.now() < unfit_until_) request.set_problem("the disk is full");
  if (process_->profile_wanted) *request.mutable_profile() = ProfileOf(spec_);
  for (auto& [name, slot] : process_->slots) {
    if (slot.deadline <= world_.timeline.now() && !process_->stubborn) End(slot, std::nullopt);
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
    return After(world_.dice.UpTo(kMaxRetryPause), [this] { Exchange(); });
  }

  std::map<std::string, Slot>& slots = process_->slots;
  const absl::Duration deadline = sent + FromProto(response->lease_duration());
  process_->profile_wanted = response->profile_wanted();
  for (const v1::Completion& completion : request.completions()) {
    slots.erase(NameOf(completion.lease()));
    world_.facts.acknowledged_completions.push_back(completion.lease());
  }
  for (const v1::LeaseId& lease : request.running()) slots.at(NameOf(lease)).deadline = deadline;
  for (const v1::LeaseId& lease : response->revoked()) slots.erase(NameOf(lease));
  for (const v1::Grant& grant : response->grants()) Begin(grant, deadline);

  const bool leaves = request.draining() && slots.empty();
  leaves ? Kill() : Exchange();
}

// Replaces the pending exchange with a new one, unless it carries completions and so returns at
// once.
void ModelRunner::TellNews() {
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
  Require(theirs, rules::kNoCrossing, "{} was given {}, in {}", spec_.name, name,
          grant.task().repository().url());
  Require(!process_->slots.contains(name) && !world_.facts.completions.contains(name),
          rules::kOneResult, "{} was given to be run a second time", name);
  process_->slots[name] = {.grant = grant, .start = world_.timeline.now(), .deadline = deadline};

  // A hostile task may state a timeout that is longer than the simulation.
  if (!hostile && world_.dice.Percent(world_.weather.hang))
    return world_.timeline.Count("task hangs", name);
  const absl::Duration most = world_.dice.Percent(85) ? absl::Seconds(5) : absl::Seconds(50);
  After(world_.dice.UpTo(most), [this, name] {
    const auto slot = process_->slots.find(name);
    if (slot == process_->slots.end() || slot->second.completion) return;
    End(slot->second, Work(slot->second.grant));
    TellNews();
  });
}

void ModelRunner::End(Slot& slot, std::optional<v1::TaskResult> result) {
  if (slot.completion) return;
  v1::Completion& completion = slot.completion.emplace();
  *completion.mutable_lease() = slot.grant.lease();
  if (result) *completion.mutable_result() = *std::move(result);
  if (completion.has_result() && world_.dice.Percent(world_.weather.decline)) {
    completion.mutable_decline()->set_reason("a tool is missing");
    if (world_.dice.Percent(50)) completion.clear_result();
    process_->has_declined = true;
  }
  const bool overclaims = world_.dice.Percent(world_.weather.overclaim);
  *completion.mutable_sandbox_time() =
      ToProto(overclaims ? absl::Hours(9) : world_.timeline.now() - slot.start);
  world_.facts.completions[NameOf(completion.lease())] = {{id(), process_->session}, completion};
}

// Computes a task's result, and marks it with its lease so that the auditor can tell attempts
// apart.
v1::TaskResult ModelRunner::Work(const v1::Grant& grant) {
  if (grant.lease().tenant() == kHostileTenant) return WorkForHostileTenant(grant.task());
  v1::TaskResult result = TrueAnswer(grant.task());
  if (result.has_run()) result.mutable_run()->set_tool(NameOf(grant.lease()));
  if (world_.dice.Percent(world_.weather.fault)) {
    result.clear_uploads();
    result.set_fault("the sandbox broke in " + NameOf(grant.lease()));
  }
  return result;
}

v1::TaskResult ModelRunner::WorkForHostileTenant(const v1::Task& task) {
  v1::TaskResult result = repository_.Answer(task);
  if (spec_.tenant != kHostileTenant || !world_.dice.Percent(world_.weather.nonsense))
    return result;
  Distort(result, HostileMutations(), world_.dice);
  if (world_.dice.Percent(30)) repository_.Remember(task, result);
  world_.timeline.Count("result distorted", world_.timeline.tracing() ? Describe(result) : "");
  return result;
}

}  // namespace faultline::sim
