#include "tests/sim/world/hostile_tenant.h"

#include <functional>
#include <memory>
#include <vector>

#include "coordinator/accounts/tenants.h"
#include "coordinator/accounts/users.h"
#include "coordinator/memory/checks.h"
#include "coordinator/memory/incidents.h"
#include "coordinator/memory/internal_jobs.h"
#include "coordinator/memory/settings.h"
#include "coordinator/memory/submission.h"
#include "coordinator/memory/tests.h"
#include "tests/sim/generators/examples.h"
#include "tests/sim/generators/round_trip.h"

namespace faultline::sim {

template <typename Request, typename Response, typename... Control>
void HostileTenant::Send(Method<Request, Response, Control...> method, Request request) {
  world_.timeline.Count("hostile call", world_.timeline.tracing() ? Describe(request) : "");
  if (!CheckAtEdge(request).ok()) return world_.timeline.Count("hostile call refused");
  const auto handle =
      [method, request, caller = world_.Authenticated(kHostileTenant, v1::ROLE_ADMIN)](
          Batch& batch, Control&... control) { return method(caller, request, batch, control...); };
  host_.Call<Response>(handle, [this](const absl::StatusOr<Response>& response) {
    RequireNoFailure(response.status());
    if (!response.ok()) return world_.timeline.Count("hostile call refused");
    const absl::Status sendable = CheckSendable(*response);
    Require(sendable.ok(), rules::kReadable, "{}", MessageOf(sendable));
  });
}

template <typename Request, typename Response, typename... Control>
void HostileTenant::SendMutatedExample(Method<Request, Response, Control...> method) {
  Request request;
  FillExample(request);
  Mutate(request, HostileMutations(), world_.rng);
  Send(method, request);
}

void HostileTenant::FillMemory() {
  v1::CreateJobRequest request = JobOfKind("time_travel");
  request.mutable_spec()->mutable_admission()->set_skip_epicenter(true);
  Send(coordinator::SubmitJob, request);
}

void HostileTenant::SubmitAnyJob() {
  v1::CreateJobRequest request = JobOfKind(world_.rng.OneOf(ExampleJobs()).first);
  if (world_.rng.Percent(50)) Mutate(request, HostileMutations(), world_.rng);
  Send(coordinator::SubmitJob, request);
}

void HostileTenant::MakeAnyCall() {
  const auto call = [this](auto method) -> std::function<void()> {
    return [this, method] { SendMutatedExample(method); };
  };
  const std::vector calls = {call(coordinator::CreateIncident), call(coordinator::UpdateIncident),
                             call(coordinator::QuarantineTest), call(coordinator::ExamineTest),
                             call(coordinator::SetRepository),  call(coordinator::PinRepository),
                             call(coordinator::OverrideGuard),  call(coordinator::SetUser)};
  world_.rng.OneOf(calls)();
}

void HostileTenant::ForgeExchange() {
  std::vector<v1::ExchangeRequest> forgeries;
  for (const auto& [id, job] : host_.auditor().jobs()) {
    for (const coordinator::TaskRecord& task : job.tasks) {
      if (id.tenant == kHostileTenant || task.state() != v1::TASK_STATE_RUNNING) continue;
      v1::ExchangeRequest& request = forgeries.emplace_back();
      request.set_session_id(task.attempts().rbegin()->session_id());
      request.set_sequence(1);
      v1::Completion& completion = *request.add_completions();
      *completion.mutable_lease() = LeaseOf(id, task, task.attempts_size());
      completion.mutable_result()->set_refusal("forged");
    }
  }
  if (forgeries.empty() || runner_.id().empty()) return;
  v1::ExchangeRequest& request = world_.rng.OneOf(forgeries);
  if (world_.rng.Percent(50)) Mutate(request, HostileMutations(), world_.rng);
  world_.timeline.Count("exchange forged", world_.timeline.tracing() ? Describe(request) : "");
  host_.Exchange(runner_.caller(), std::make_shared<v1::ExchangeRequest>(request),
                 [](const auto& response) { RequireNoFailure(response.status()); });
}

v1::CreateJobRequest HostileTenant::JobOfKind(const std::string& kind) {
  v1::CreateJobRequest request = ExampleJobs().at(kind);
  request.set_request_id(fmt::format("request-{}", ++requests_));
  // Its remaining jobs compete with the honest tenants' jobs for hosted runners.
  if (world_.rng.Percent(70)) request.mutable_spec()->set_pool(runner_.spec().pool);
  return request;
}

}  // namespace faultline::sim
