#include "coordinator/api/load_history.h"

#include <functional>

#include "common/clock.h"
#include "common/signals.h"
#include "faultline/v1/overview_service.pb.h"

namespace faultline::coordinator {
namespace {

constexpr absl::Duration kInterval = absl::Seconds(30);
constexpr std::size_t kSamplesKept = 720;

}  // namespace

LoadHistory::LoadHistory(Loop& loop)
    : loop_(loop), sampler_(std::bind_front(&LoadHistory::KeepSampling, this)) {}

absl::StatusOr<v1::Load> LoadHistory::For(const Caller& caller) {
  ASSIGN_OR_RETURN(const Sample present, Take());

  v1::Load load;
  const auto add = [&](const Sample& sample) {
    const auto load_of = [&sample](const std::string& tenant) {
      const auto found = sample.tenants.find(tenant);
      return found == sample.tenants.end() ? FleetLoad::Tenant() : found->second;
    };
    const FleetLoad::Tenant own = load_of(caller.tenant);
    v1::LoadSample& shown = *load.add_samples();
    *shown.mutable_time() = ToProto(sample.time);
    // The empty name stands for the hosted runners (shared by all tenants), whose slots only an
    // operator sees.
    shown.set_slots(own.slots + (caller.is_operator() ? load_of("").slots : 0));
    shown.set_running(own.running_tasks);
    shown.set_waiting(own.waiting_tasks);
  };
  const absl::MutexLock lock(&mutex_);
  for (const Sample& sample : samples_) add(sample);
  add(present);
  return load;
}

absl::StatusOr<LoadHistory::Sample> LoadHistory::Take() {
  return loop_.Ask<Sample>([](Batch& batch, RunnerControl& runners) {
    return Sample{.time = batch.now().wall, .tenants = runners.Load().tenants};
  });
}

void LoadHistory::KeepSampling(const std::stop_token& stop) {
  while (SleepFor(kInterval, stop)) {
    absl::StatusOr<Sample> sample = Take();
    if (!sample.ok()) continue;
    const absl::MutexLock lock(&mutex_);
    samples_.push_back(*std::move(sample));
    if (samples_.size() > kSamplesKept) samples_.pop_front();
  }
}

}  // namespace faultline::coordinator
