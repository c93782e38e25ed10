#include "tests/sim/world/simulation.h"

#include <algorithm>
#include <array>
#include <deque>
#include <optional>

#include "tests/sim/world/host.h"
#include "tests/sim/world/hostile_tenant.h"
#include "tests/sim/world/model_runner.h"
#include "tests/sim/world/people.h"
#include "tests/sim/world/truth.h"

namespace faultline::sim {
namespace {

constexpr absl::Duration kStorm = absl::Seconds(100);
constexpr absl::Duration kTimeToFinish = absl::Minutes(30);
constexpr absl::Duration kWeeklyQueueTimeout = absl::Hours(7 * 24);

const std::string kOwnPool = "own";
const std::string kLabel = "gpu";

// Each seed disables about half of the kinds of fault, because a kind that is always present can
// mask the bugs that others would reveal.
Weather AnyWeather(Dice& dice) {
  const auto up_to = [&dice](int percent) {
    return dice.Percent(50) ? dice.Between(1, percent) : 0;
  };
  return {.drop = up_to(20),
          .repeat = up_to(20),
          .delay = up_to(20),
          .fault = up_to(40),
          .hang = up_to(3),
          .overclaim = up_to(20),
          .decline = up_to(10),
          .nonsense = dice.Between(5, 50)};
}

coordinator::CoreOptions AnyOptions(Dice& dice) {
  return {.max_attempts = static_cast<uint32_t>(dice.Between(2, 3)),
          .attempt_slack = absl::Minutes(2),
          .max_open_jobs = dice.Percent(20) ? 2U : 100U,
          .max_weekly_tasks = static_cast<uint32_t>(dice.Between(1, 3)),
          .max_inline_replay_bytes =
              dice.Percent(30) ? static_cast<std::size_t>(dice.Between(0, 20'000)) : kAlwaysInline,
          .cached_job_bytes = static_cast<std::size_t>(dice.Between(0, 50'000))};
}

class Simulation {
 public:
  Simulation(World& world, const PlantedBug& bug)
      : world_(world), dice_(world.dice), host_(world, bug), people_(world, host_) {}

  void Run() {
    Populate();
    Storm();
    Heal();
    Finish();
  }

 private:
  struct Tenant {
    std::string name;
    bool has_runner;
  };

  void Populate() {
    for (const char* name : {"acme", "acme-labs", "shop"}) {
      if (tenants_.size() == 2 && dice_.Percent(50)) break;
      tenants_.push_back({name, dice_.Percent(50)});
      people_.AddTenant(name);
    }
    people_.AddTenant(kHostileTenant);
    AwaitAnswers();
    for (const Tenant& tenant : tenants_) people_.SetWeeklyReproofs(tenant.name, true);
    AwaitAnswers();

    AddRunner({.name = "hosted-a", .pool = "default", .labels = {kLabel}});
    if (dice_.Percent(60)) AddRunner({.name = "hosted-b", .pool = "default"});
    for (const auto& [name, has_runner] : tenants_) {
      if (!has_runner) continue;
      AddRunner({.name = name + "-own", .tenant = name, .pool = kOwnPool, .labels = {kLabel}});
    }
    AddRunner({.name = "rogue-own", .tenant = kHostileTenant, .pool = kOwnPool});
    hostile_.emplace(world_, host_, runners_.back());
  }

  void AddRunner(RunnerSpec spec) {
    spec.slots = dice_.Between(1, 4);
    runners_.emplace_back(world_, host_, std::move(spec));
  }

  void Storm() {
    world_.weather = AnyWeather(dice_);
    ScheduleWork();
    std::vector<std::function<void()>> mishaps;
    for (std::function<void()>& mishap : Mishaps()) {
      if (dice_.Percent(50)) mishaps.push_back(std::move(mishap));
    }
    for (int count = mishaps.empty() ? 0 : dice_.Between(0, 14); count > 0; --count) {
      const absl::Duration delay = dice_.UpTo(kStorm);
      world_.timeline.After(delay, dice_.OneOf(mishaps));
    }
    if (dice_.Percent(50)) {
      world_.timeline.After(kStorm - dice_.UpTo(kStorm / 4),
                            [this] { host_.SleepThroughSunday(); });
    }
    world_.timeline.RunFor(kStorm);
  }

  // Schedules the action a few times, within half the fault phase's length after `start`.
  void Schedule(int least, int most, absl::Duration start, const std::function<void()>& action) {
    for (int count = dice_.Between(least, most); count > 0; --count) {
      world_.timeline.After(start + dice_.UpTo(kStorm / 2), action);
    }
  }

  void ScheduleWork() {
    const absl::Duration early = absl::ZeroDuration();
    const absl::Duration late = kStorm / 2;
    Schedule(2, 4, early, [this] {
      const Tenant& tenant = dice_.OneOf(tenants_);
      Submit(tenant, AnyQuestion(tenant.name, dice_));
    });
    Schedule(1, 3, late, [this] { SubmitCheck(); });

    if (dice_.Percent(30)) hostile_->FillMemory();
    Schedule(1, 1, late / 2, [this] { hostile_->SubmitAnyJob(); });
    Schedule(0, 2, late, [this] { hostile_->MakeAnyCall(); });
    Schedule(0, 3, late / 4, [this] { hostile_->ForgeExchange(); });
  }

  void SubmitCheck() {
    if (host_.auditor().test_ids().empty()) return;
    const std::string& url = dice_.OneOf(host_.auditor().test_ids()).first;
    for (const Tenant& tenant : tenants_) {
      if (url.starts_with(OrganisationOf(tenant.name))) Submit(tenant, AnyCheck(url, dice_));
    }
  }

  void Submit(const Tenant& tenant, v1::JobSpec spec) {
    static constexpr std::array kPriorities = {v1::PRIORITY_UNSPECIFIED, v1::PRIORITY_UNSPECIFIED,
                                               v1::PRIORITY_GUARD, v1::PRIORITY_WEEKLY};
    if (dice_.Percent(5)) {
      spec.set_pool(kEmptyPool);
    } else {
      spec.set_priority(dice_.OneOf(kPriorities));
      if (tenant.has_runner && dice_.Percent(20)) spec.set_pool(kOwnPool);
      if (dice_.Percent(20)) spec.add_labels(kLabel);
    }
    people_.Submit(tenant.name, spec);
  }

  std::vector<std::function<void()>> Mishaps() {
    const auto to_runner = [this](std::function<void(ModelRunner&)> act) {
      return [this, act = std::move(act)] { act(dice_.OneOf(runners_)); };
    };
    const auto to_tenant = [this](std::function<void(const Tenant&)> act) {
      return [this, act = std::move(act)] { act(dice_.OneOf(tenants_)); };
    };
    return {
        [this] { host_.Crash(); },
        [this] { host_.CrashAt(Disk::Death::kBeforeCommit); },
        [this] { host_.CrashAt(Disk::Death::kAfterCommit); },
        [this] { host_.Pause(); },
        [this] { host_.StepClock(); },
        [this] { host_.Restore(); },
        to_runner(&ModelRunner::Kill),
        to_runner(&ModelRunner::Terminate),
        to_runner(&ModelRunner::Partition),
        to_runner(&ModelRunner::TurnUnfit),
        to_runner(
            [this](ModelRunner& it) { people_.Drain(it.spec(), it.id(), dice_.Percent(70)); }),
        to_runner([this](ModelRunner& it) { people_.Revoke(it.spec(), it.id()); }),
        to_tenant([this](const Tenant& it) {
          if (it.has_runner) people_.Pin(it.name, dice_.Percent(70));
        }),
        to_tenant([this](const Tenant& it) {
          dice_.Percent(30) ? people_.Suspend(it.name) : people_.Resume(it.name);
        }),
        to_tenant([this](const Tenant& it) {
          const absl::Duration quota = dice_.UpTo(absl::Minutes(1));
          people_.SetLimits(it.name, quota, dice_.Between(0, 3));
        }),
        to_tenant([this](const Tenant& it) {
          people_.CorrectUsage(it.name, dice_.UpTo(absl::Minutes(1)) - absl::Seconds(20));
        }),
    };
  }

  // Stops the faults, waits for delayed messages, and then lifts every limit that could block work.
  void Heal() {
    world_.timeline.Note("the storm is over");
    world_.weather = {};
    host_.Heal();
    // A paused coordinator also holds messages, and later processes them in any order.
    world_.timeline.RunFor(std::max(kMaxDelay, Host::kMaxOutage) + absl::Seconds(1));
    AwaitAnswers();
    for (const Tenant& tenant : tenants_) {
      people_.SetLimits(tenant.name, absl::ZeroDuration(), 0);
      people_.SetWeeklyReproofs(tenant.name, false);
    }
    for (ModelRunner& runner : runners_) {
      if (!runner.id().empty()) people_.Drain(runner.spec(), runner.id(), false);
      if (runner.has_declined()) runner.Kill();
    }
    AwaitAnswers();
  }

  void Finish() {
    AwaitJobs(
        [](const JobRecords& job) {
          return job.id.tenant != kHostileTenant && job.job().spec().pool() != kEmptyPool;
        },
        kTimeToFinish);
    // Jobs that no runner can take must end at their queue timeout. Idle runners would only slow
    // the simulation down.
    for (ModelRunner& runner : runners_) runner.SwitchOff();
    AwaitJobs([](const JobRecords& job) { return job.id.tenant != kHostileTenant; },
              world_.options.queue_timeout + kTimeToFinish);
    // A hostile job may have any priority.
    AwaitJobs([](const JobRecords& /*job*/) { return true; }, kWeeklyQueueTimeout + kTimeToFinish);
  }

  void AwaitAnswers() {
    Require(world_.timeline.RunUntil([this] { return people_.idle(); }, kTimeToFinish),
            rules::kWorkEnds, "a call was never answered");
  }

  void AwaitJobs(bool (*due)(const JobRecords&), absl::Duration limit) {
    const auto& jobs = host_.auditor().jobs();
    const auto first_open = [&] {
      return std::ranges::find_if(
          jobs, [due](const auto& job) { return job.second.open() && due(job.second); });
    };
    if (world_.timeline.RunUntil([&] { return first_open() == jobs.end(); }, limit)) return;
    throw Violation(rules::kWorkEnds,
                    fmt::format("job {} is still open", NameOf(first_open()->first)));
  }

  World& world_;
  Dice& dice_;
  Host host_;
  People people_;
  std::vector<Tenant> tenants_;
  std::deque<ModelRunner> runners_;
  std::optional<HostileTenant> hostile_;
};

}  // namespace

Report Simulate(uint64_t seed, const PlantedBug& bug, std::ostream* trace) {
  World world = {.dice = Dice(seed), .timeline = Timeline(trace)};
  world.options = AnyOptions(world.dice);
  Report report;
  try {
    Simulation(world, bug).Run();
  } catch (const Violation& violation) {
    report.violation = violation;
  } catch (const std::exception& error) {
    report.violation = Violation(rules::kNoFailure, error.what());
  }
  report.tally = world.timeline.tally();
  return report;
}

}  // namespace faultline::sim
