#include <fmt/core.h>

#include <stdexcept>

#include "common/clock.h"
#include "tests/bench/fleet/crew.h"
#include "tests/bench/fleet/scenarios.h"
#include "tests/bench/fleet/workload.h"

namespace faultline::bench {
namespace {

// Enough to leave no slot idle.
constexpr int kJobsAhead = 64;
constexpr absl::Duration kWarmUp = absl::Seconds(1);

}  // namespace

Figures MeasureThroughput(Site& site, absl::Duration length) {
  const int64_t metered_before = site.MeteredAttempts();
  Crew crew(site, kRunners, Profile(kSlots));
  v1::CreateJobRequest job = TimeTravel();
  int64_t submitted = 0;
  int64_t accepted = 0;
  const auto work_for = [&](absl::Duration time) {
    const absl::Time end = SteadyNow() + time;
    site.client().RunUntil([&] {
      while (submitted < kJobsAhead + crew.runs_done() / kRunsInAJob) {
        site.Submit(crew.connection(submitted++), job, [&accepted] { ++accepted; });
      }
      return SteadyNow() >= end;
    });
  };

  work_for(kWarmUp);
  const absl::Time start = SteadyNow();
  const int64_t tasks_before = crew.tasks_done();
  const int64_t runs_before = crew.runs_done();
  const int64_t jobs_before = accepted;
  work_for(length);
  const double seconds = absl::ToDoubleSeconds(SteadyNow() - start);
  const auto rate = [seconds](int64_t count) { return static_cast<double>(count) / seconds; };
  Figures figures = {{"tasks_per_second", rate(crew.tasks_done() - tasks_before)},
                     {"runs_per_second", rate(crew.runs_done() - runs_before)},
                     {"submits_per_second", rate(accepted - jobs_before)}};

  crew.Stop();
  site.client().RunUntil([&] { return accepted == submitted; });
  const int64_t metered = site.MeteredAttempts() - metered_before;
  if (metered != crew.tasks_done()) {
    throw std::runtime_error(
        fmt::format("{} tasks were done, but {} metered", crew.tasks_done(), metered));
  }
  figures["runs"] = static_cast<double>(crew.runs_done());
  return figures;
}

Figures FillQueue(Site& site, int runs) {
  constexpr int kAtOnce = 256;
  const int jobs = (runs + kRunsInAJob - 1) / kRunsInAJob;
  Crew resolvers(site, /*runners=*/4, ResolversProfile(kAtOnce));
  v1::CreateJobRequest job = TimeTravel();
  site.client().ForEach(jobs, kAtOnce, [&](int /*index*/, const auto& done) {
    site.Submit(site.operator_route().connection, job, done);
  });
  site.client().RunUntil([&] { return resolvers.tasks_done() == jobs; });
  return {{"jobs", jobs}};
}

}  // namespace faultline::bench
