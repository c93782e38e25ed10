#include "tests/coordinator/support/rig.h"

#include "common/capabilities.h"
#include "common/ids.h"
#include "coordinator/accounts/join_tokens.h"
#include "coordinator/accounts/runners.h"
#include "coordinator/accounts/tenants.h"
#include "coordinator/archive/retention.h"
#include "coordinator/core/job_view.h"
#include "coordinator/loop/commit.h"
#include "coordinator/memory/memory.h"
#include "coordinator/startup/format.h"

namespace faultline::testing {

using coordinator::ParseJobId;

FakeRunner::FakeRunner(Rig& rig, Caller caller, v1::RunnerProfile profile)
    : rig_(rig), caller_(std::move(caller)), profile_(std::move(profile)) {}

void FakeRunner::Exchange() {
  // Like a real runner, call again until a call is left pending.
  for (bool answered = true; answered && last_status_.ok();) {
    const bool loses_reply = lose_next_reply_;
    last_status_ = absl::UnknownError("waiting");
    Send(State());
    answered = !absl::IsUnknown(last_status_) && !loses_reply && !extras.draining();
    if (absl::IsUnknown(last_status_)) last_status_ = absl::OkStatus();
  }
}

void FakeRunner::Finish(const std::optional<v1::TaskResult>& result, absl::Duration sandbox_time) {
  v1::Completion completion;
  if (result) *completion.mutable_result() = *result;
  *completion.mutable_sandbox_time() = ToProto(sandbox_time);
  Complete(std::move(completion));
}

void FakeRunner::Complete(v1::Completion completion) {
  *completion.mutable_lease() = held_.at(0).lease();
  held_.erase(held_.begin());

  v1::ExchangeRequest request = State();
  *request.add_completions() = completion;
  Send(request);
  Exchange();
}

void FakeRunner::Send(v1::ExchangeRequest request) {
  request.set_session_id("session-" + id());
  request.set_sequence(++sequence_);
  const auto receive = [this,
                        sequence = sequence_](const absl::StatusOr<v1::ExchangeResponse>& reply) {
    if (sequence == sequence_) Receive(reply);
  };
  rig_.Step({[&](Batch& batch, RunnerControl& runners) {
    return runners.Exchange(batch, caller_, request, receive);
  }});
}

v1::ExchangeRequest FakeRunner::State() const {
  v1::ExchangeRequest request = extras;
  if (profile_wanted_) *request.mutable_profile() = profile_;
  for (const v1::Grant& grant : held_) *request.add_running() = grant.lease();
  return request;
}

void FakeRunner::Receive(const absl::StatusOr<v1::ExchangeResponse>& response) {
  ++replies_;
  last_status_ = response.status();
  if (!response.ok() || std::exchange(lose_next_reply_, false)) return;
  profile_wanted_ = response->profile_wanted();
  for (const v1::LeaseId& lease : response->revoked()) {
    std::erase_if(held_, [&](const v1::Grant& grant) {
      return grant.lease().SerializeAsString() == lease.SerializeAsString();
    });
  }
  held_.insert(held_.end(), response->grants().begin(), response->grants().end());
}

Rig::Rig(coordinator::CoreOptions options)
    : options_(options),
      now_{absl::FromCivil(absl::CivilDay(2026, 3, 10), absl::UTCTimeZone()), absl::UnixEpoch()} {
  Must(coordinator::EnsureFormat(store_, 1));
  Restart();
}

void Rig::Step(const std::vector<coordinator::Event>& events) {
  coordinator::Effects effects =
      Must(coordinator::RunStep(*core_, store_, SourceOf(events), [this] { return now_; })).effects;
  std::ranges::move(effects.observations.errors, std::back_inserter(errors));
  std::ranges::move(effects.background, std::back_inserter(background_));
  if (!holds_background_work) FinishBackgroundWork();
}

void Rig::FinishBackgroundWork() {
  std::vector<coordinator::Event> events;
  for (const coordinator::BackgroundWork& work : std::exchange(background_, {})) {
    events.push_back(work.run());
  }
  if (!events.empty()) Step(events);
}

coordinator::RunInLoop Rig::in_loop() {
  return [this](const coordinator::Event& event) {
    Step({event});
    return absl::OkStatus();
  };
}

absl::Status Rig::SweepAfter(absl::Duration time) {
  return coordinator::Sweep(store_, in_loop(), {}, now_.wall + time, {});
}

void Rig::Pass(absl::Duration time) {
  const absl::Time end = now_.steady + time;
  while (now_.steady < end) {
    const absl::Time next = std::clamp(core_->NextDeadline(), now_.steady, end);
    now_ = {now_.wall + (next - now_.steady), next};
    Step({});
  }
}

void Rig::Restart(absl::Duration downtime, uint64_t epoch) {
  store_.LosePower();
  background_.clear();
  now_ = {now_.wall + downtime, absl::UnixEpoch()};
  core_ = Must(coordinator::Core::Recover(store_, options_, epoch, now_,
                                          Must(coordinator::RecoverMemory(store_, {}))));
}

Caller Rig::As(const std::string& tenant, v1::Role role) {
  return {.tenant = tenant,
          .name = tenant + "/tester",
          .role = role,
          .entropy = Sha256(std::to_string(++calls_))};
}

void Rig::AddTenant(const std::string& name, const std::string& limits) {
  Must(Call(coordinator::CreateTenant, As(kDefaultTenant),
            fmt::format("name: '{}' limits {{ {} }}", name, limits)));
}

FakeRunner& Rig::AddRunner(const RunnerSpec& spec) {
  Caller caller = As(spec.hosted ? coordinator::kHostedOwner : spec.tenant, v1::ROLE_UNSPECIFIED);
  caller.token.mutable_enrolment()->set_hosted(spec.hosted);
  caller.token.mutable_enrolment()->set_pool(spec.pool.empty() ? "default" : spec.pool);
  caller.token.set_runner(Must(Call(coordinator::Join, caller, "")).runner_id());

  auto profile = Parse<v1::RunnerProfile>(spec.profile);
  profile.set_slots(spec.slots);
  if (profile.capabilities().empty()) {
    for (const std::string& known : KnownCapabilities()) profile.add_capabilities(known);
  }
  FakeRunner& runner = runners_.emplace_back(*this, caller, profile);
  runner.Exchange();
  return runner;
}

absl::StatusOr<v1::Job> Rig::Submit(const std::string& tenant, const std::string& request) {
  auto whole = Parse<v1::CreateJobRequest>(R"(spec {
    repository { url: "https://git.example.com/shop/app.git" }
    command { argv: "pytest" }
    time_travel { fix { revision: "v2" } }
  })");
  whole.MergeFrom(Parse<v1::CreateJobRequest>(request));
  return Ask<v1::Job>([&](Batch& batch, JobControl& jobs) -> absl::StatusOr<v1::Job> {
    ASSIGN_OR_RETURN(const auto* job, jobs.Create(batch, As(tenant), whole));
    return coordinator::ViewOf(*job);
  });
}

v1::Job Rig::Cancel(const std::string& id) {
  Step({[&](Batch& batch, JobControl& jobs) {
    return jobs.Cancel(batch, *Must(batch.Job(ParseJobId(kDefaultTenant, id))), "No more.");
  }});
  return Job(id);
}

coordinator::JobRecords Rig::Records(const std::string& id, const std::string& tenant) {
  return Must(coordinator::LoadJob(store_, ParseJobId(tenant, id)));
}

v1::Job Rig::Job(const std::string& id, const std::string& tenant) {
  return coordinator::ViewOf(Records(id, tenant));
}

std::string Rig::WhyWaiting(const std::string& id, const std::string& tenant) {
  return Must(Ask<std::string>(
      [&](Batch& batch, JobControl& jobs) { return jobs.WhyWaiting(batch, Records(id, tenant)); }));
}

std::vector<v1::UsageEntry> Rig::Ledger(const std::string& tenant) {
  return Must(coordinator::GetRecords<v1::UsageEntry>(
      store_, {.prefix = coordinator::keys::Ledger(tenant)}));
}

v1::TaskResult RightAnswer(const v1::Grant& grant) {
  if (grant.task().has_inspect()) return FixAnswer();
  return grant.task().run().tree().commit() == "before" ? Failed() : Passed();
}

void FinishAllTasks(FakeRunner& runner, absl::Duration sandbox_time) {
  runner.Exchange();
  while (!runner.held().empty()) runner.Finish(RightAnswer(runner.held().front()), sandbox_time);
}

}  // namespace faultline::testing
