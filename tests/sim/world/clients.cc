#include "tests/sim/world/clients.h"

#include <memory>

#include "coordinator/accounts/runners.h"
#include "coordinator/accounts/tenants.h"
#include "coordinator/accounts/usage.h"
#include "coordinator/memory/settings.h"
#include "coordinator/memory/submission.h"
#include "tests/sim/world/oracle.h"

namespace faultline::sim {
namespace {

using coordinator::kDefaultTenant;

constexpr absl::Duration kRetryInterval = absl::Seconds(4);

absl::StatusOr<v1::Job> CancelJob(const Caller& caller, const v1::CancelJobRequest& request,
                                  Batch& batch, JobControl& jobs) {
  ASSIGN_OR_RETURN(const JobRecords* job,
                   batch.Job(coordinator::ParseJobId(caller.tenant, request.id())));
  RETURN_IF_ERROR(jobs.Cancel(batch, *job, "Never mind."));
  return job->job();
}

const std::string& ManagerOf(const RunnerSpec& runner) {
  return runner.tenant.empty() ? kDefaultTenant : runner.tenant;
}

}  // namespace

template <typename Request, typename Response, typename... Control>
void Clients::Call(const std::string& tenant, Method<Request, Response, Control...> method,
                   const Request& request,
                   std::type_identity_t<std::function<void(const Response&)>> then) {
  world_.timeline.Count(Request::descriptor()->name(),
                        world_.timeline.tracing() ? tenant + " " + request.ShortDebugString() : "");
  const auto answered = std::make_shared<bool>(false);
  const auto handle = [method, request, caller = world_.Authenticated(tenant, v1::ROLE_OPERATOR)](
                          Batch& batch, Control&... control) {
    return method(caller, request, batch, control...);
  };
  const auto reply = [this, answered,
                      then = std::move(then)](const absl::StatusOr<Response>& response) {
    if (absl::IsUnavailable(response.status())) return;
    RequireNoFailure(response.status());
    if (!std::exchange(*answered, true)) --waiting_;
    if (!response.ok()) return world_.timeline.Count("call refused", response.status().ToString());
    if (then) then(*response);
  };
  ++waiting_;
  Repeat([this, handle, reply] { host_.Call<Response>(handle, reply); }, answered);
}

void Clients::Repeat(const std::function<void()>& send, const std::shared_ptr<bool>& answered) {
  if (*answered) return;
  send();
  world_.timeline.After(kRetryInterval, [this, send, answered] { Repeat(send, answered); });
}

void Clients::Submit(const std::string& tenant, const v1::JobSpec& spec) {
  v1::CreateJobRequest request;
  request.set_request_id(fmt::format("request-{}", ++submissions_[tenant]));
  *request.mutable_spec() = spec;
  const auto send = [this, tenant, request] {
    Call(tenant, coordinator::SubmitJob, request,
         std::bind_front(&Clients::Acknowledge, this, tenant, request));
  };
  send();
  if (world_.rng.Percent(30)) world_.timeline.After(world_.rng.UpTo(kMaxDelay), send);
}

void Clients::Acknowledge(const std::string& tenant, const v1::CreateJobRequest& request,
                          const v1::Job& job) {
  const JobId id = coordinator::ParseJobId(tenant, job.id());
  Require(job.spec().SerializeAsString() == request.spec().SerializeAsString(), rules::kOneJob,
          "{} was answered with another request's job, {}", request.request_id(), NameOf(id));
  const auto [known, is_new] =
      world_.truth.acknowledged_jobs.try_emplace({tenant, request.request_id()}, id);
  Require(known->second == id, rules::kOneJob, "{} made both {} and {}", request.request_id(),
          NameOf(known->second), NameOf(id));
  if (!is_new) return world_.timeline.Count("job acknowledged again", NameOf(id));
  world_.timeline.Count("job acknowledged", NameOf(id));

  if (!world_.rng.Percent(20)) return;
  world_.timeline.After(world_.rng.UpTo(absl::Seconds(40)), [this, id] {
    world_.truth.asked_to_cancel.insert(id);
    v1::CancelJobRequest cancel;
    cancel.set_id(std::to_string(id.number));
    Call(id.tenant, CancelJob, cancel);
  });
}

void Clients::AddTenant(const std::string& tenant) {
  v1::CreateTenantRequest request;
  request.set_name(tenant);
  Call(kDefaultTenant, coordinator::CreateTenant, request);
}

void Clients::SetLimits(const std::string& tenant, absl::Duration quota, int max_running) {
  v1::UpdateTenantRequest request;
  request.set_name(tenant);
  *request.mutable_limits()->mutable_monthly_quota() = ToProto(quota);
  request.mutable_limits()->set_max_running(max_running);
  Call(kDefaultTenant, coordinator::UpdateTenant, request);
}

void Clients::SetWeeklyReproofs(const std::string& tenant, bool on) {
  v1::UpdateLabsRequest request;
  request.set_weekly_reproof(on);
  Call(tenant, coordinator::UpdateLabs, request);
}

void Clients::Suspend(const std::string& tenant) {
  world_.truth.asked_to_suspend.insert(tenant);
  v1::SuspendTenantRequest request;
  request.set_name(tenant);
  Call(kDefaultTenant, coordinator::SuspendTenant, request);
}

void Clients::Resume(const std::string& tenant) {
  v1::ResumeTenantRequest request;
  request.set_name(tenant);
  Call(kDefaultTenant, coordinator::ResumeTenant, request);
}

void Clients::Pin(const std::string& tenant, bool pinned) {
  v1::PinRepositoryRequest request;
  request.set_url(OrganisationOf(tenant));
  request.set_unpin(!pinned);
  Call(tenant, coordinator::PinRepository, request);
}

void Clients::CorrectUsage(const std::string& tenant, absl::Duration time) {
  v1::CorrectUsageRequest request;
  request.set_request_id(fmt::format("correction-{}", ++corrections_));
  request.set_note(request.request_id());
  *request.mutable_sandbox_time() = ToProto(time);
  Call(tenant, coordinator::CorrectUsage, request);
}

void Clients::Drain(const RunnerSpec& runner, const std::string& id, bool drained) {
  v1::DrainRunnerRequest request;
  request.set_id(id);
  request.set_resume(!drained);
  Call(ManagerOf(runner), coordinator::DrainRunner, request);
}

void Clients::Revoke(const RunnerSpec& runner, const std::string& id) {
  v1::RevokeRunnerRequest request;
  request.set_id(id);
  Call(ManagerOf(runner), coordinator::RevokeRunner, request);
}

}  // namespace faultline::sim
