#include "tests/sim/world/planted_bugs.h"

#include <algorithm>

#include "tests/support/testing.h"

namespace faultline::sim {
namespace {

using coordinator::Durability;
using coordinator::TaskId;
using coordinator::TaskRecord;
using coordinator::Writes;
using testing::Must;

void SkipTheSync(Writes& /*writes*/, Durability& durability) {
  durability = Durability::kUnsynced;
}

void ForgetRequestIds(Writes& writes, Durability& /*durability*/) {
  std::erase_if(writes, [](const auto& write) { return write.first.starts_with("request/"); });
}

void ForgetToCloseJobs(Writes& writes, Durability& /*durability*/) {
  std::erase_if(
      writes, [](const auto& write) { return write.first.starts_with("open/") && !write.second; });
}

void ForgetUploads(Writes& writes, Durability& /*durability*/) {
  std::erase_if(writes, [](const auto& write) { return write.first.starts_with("upload/"); });
}

void BookTwice(Writes& writes, Durability& /*durability*/) {
  for (const auto& [key, value] : Writes(writes)) {
    if (key.starts_with("usage/")) writes.emplace(key + "-again", value);
  }
}

// The core has ignored the stale completions. This accepts them for whoever holds the task now.
void SkipTheFence(const Caller& /*caller*/, const v1::ExchangeRequest& request, Turn& turn) {
  for (const v1::Completion& completion : request.completions()) {
    const v1::LeaseId& lease = completion.lease();
    const JobId id = coordinator::ParseJobId(lease.tenant(), lease.job_id());
    const TaskRecord& task = Must(turn.batch.Job(id))->tasks.at(lease.task() - 1);
    if (task.state() != v1::TASK_STATE_RUNNING) continue;
    Must(turn.tasks.Complete(turn.batch, {id.tenant, id.number, lease.task()}, completion));
  }
}

// Changes the session as its request might have, if the core knows it.
void Misread(const Caller& caller, const std::string& owner, const v1::ExchangeRequest& request,
             Turn& turn) {
  const Holder holder = {caller.token.runner(), request.session_id()};
  if (!turn.fleet.sessions().contains(holder)) return;
  v1::Runner runner;
  runner.mutable_enrolment()->set_pool(turn.fleet.at(holder).offer.pool);
  turn.fleet.Update(holder, owner, runner, request);
}

void TakeEveryRunnerForHosted(const Caller& caller, const v1::ExchangeRequest& request,
                              Turn& turn) {
  Misread(caller, coordinator::kHostedOwner, request, turn);
}

void SetEveryRunnerAside(const Caller& caller, const v1::ExchangeRequest& request, Turn& turn) {
  v1::ExchangeRequest unfit = request;
  unfit.set_problem("none at all");
  Misread(caller, caller.tenant, unfit, turn);
}

void BackdateRenewals(const Caller& caller, const v1::ExchangeRequest& request, Turn& turn) {
  const Holder holder = {caller.token.runner(), request.session_id()};
  for (const TaskId& task : turn.tasks.leases().HeldBy(holder)) {
    turn.tasks.Renew(task, turn.batch.now().steady - turn.options.lease_duration * 0.9);
  }
}

}  // namespace

const std::vector<PlantedBug>& PlantedBugs() {
  static const std::vector<PlantedBug> bugs = {
      {.name = "no-sync", .rule = rules::kNothingLost, .on_commit = SkipTheSync},
      {.name = "no-request-ids", .rule = rules::kOneJob, .on_commit = ForgetRequestIds},
      {.name = "stale-index", .rule = rules::kDiskEqualsMemory, .on_commit = ForgetToCloseJobs},
      {.name = "no-uploads", .rule = rules::kRememberedOnce, .on_commit = ForgetUploads},
      {.name = "booked-twice", .rule = rules::kBookedOnce, .on_commit = BookTwice},
      {.name = "no-fence", .rule = rules::kOneResult, .on_exchange = SkipTheFence},
      {.name = "no-tenants", .rule = rules::kNoCrossing, .on_exchange = TakeEveryRunnerForHosted},
      {.name = "no-grants", .rule = rules::kWorkEnds, .on_exchange = SetEveryRunnerAside},
      {.name = "short-leases", .rule = rules::kFairExpiry, .on_exchange = BackdateRenewals},
  };
  return bugs;
}

std::optional<PlantedBug> FindPlantedBug(std::string_view name) {
  const auto found = std::ranges::find(PlantedBugs(), name, &PlantedBug::name);
  return found == PlantedBugs().end() ? std::nullopt : std::optional(*found);
}

}  // namespace faultline::sim
