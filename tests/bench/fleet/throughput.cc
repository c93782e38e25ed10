#include <fmt/core.h>

#include <stdexcept>

#include "common/clock.h"
#include "tests/bench/fleet/fake_runners.h"
#include "tests/bench/fleet/scenarios.h"
#include "tests/bench/fleet/workload.h"

namespace faultline::bench {
namespace {

// This many open jobs keep every slot busy.
constexpr int kJobsAhead = 64;
constexpr absl::Duration kWarmUp = absl::Seconds(1);

}  // namespace

Figures MeasureThroughput(OperatorSession& session, absl::Duration length) {
  const int64_t metered_before = session.MeteredAttempts();
  FakeRunners fake_runners(session, kRunners, Profile(kSlots));
  v1::CreateJobRequest job = TimeTravel();
  int64_t submitted = 0;
  int64_t accepted = 0;
  const auto work_for = [&](absl::Duration time) {
    const absl::Time end = SteadyNow() + time;
    session.client().RunUntil([&] {
      while (submitted < kJobsAhead + fake_runners.runs_done() / kRunsInAJob) {
        session.Submit(fake_runners.connection(submitted++), job, [&accepted] { ++accepted; });
      }
      return SteadyNow() >= end;
    });
  };

  work_for(kWarmUp);
  const absl::Time start = SteadyNow();
  const int64_t tasks_before = fake_runners.tasks_done();
  const int64_t runs_before = fake_runners.runs_done();
  const int64_t jobs_before = accepted;
  work_for(length);
  const double seconds = absl::ToDoubleSeconds(SteadyNow() - start);
  const auto rate = [seconds](int64_t count) { return static_cast<double>(count) / seconds; };
  Figures figures = {{"tasks_per_second", rate(fake_runners.tasks_done() - tasks_before)},
                     {"runs_per_second", rate(fake_runners.runs_done() - runs_before)},
                     {"submits_per_second", rate(accepted - jobs_before)}};

  fake_runners.Stop();
  session.client().RunUntil([&] { return accepted == submitted; });
  const int64_t metered = session.MeteredAttempts() - metered_before;
  if (metered != fake_runners.tasks_done()) {
    throw std::runtime_error(
        fmt::format("{} tasks were done, but {} metered", fake_runners.tasks_done(), metered));
  }
  figures["runs"] = static_cast<double>(fake_runners.runs_done());
  return figures;
}

Figures FillQueue(OperatorSession& session, int runs) {
  constexpr int kAtOnce = 256;
  const int jobs = (runs + kRunsInAJob - 1) / kRunsInAJob;
  FakeRunners resolvers(session, /*runners=*/4, InspectOnlyProfile(kAtOnce));
  v1::CreateJobRequest job = TimeTravel();
  session.client().ForEach(jobs, kAtOnce, [&](int /*index*/, const auto& done) {
    session.Submit(session.operator_route().connection, job, done);
  });
  session.client().RunUntil([&] { return resolvers.tasks_done() == jobs; });
  return {{"jobs", jobs}};
}

}  // namespace faultline::bench
