// The metrics of faultline-runner.
#pragma once

#include <atomic>
#include <string>

#include "common/http/metric_set.h"
#include "runner/daemon/worker.h"

namespace faultline::runner {

// The runner's Prometheus metrics, which docs/operating.md lists. Thread-safe.
class Metrics {
 public:
  // Returns a worker that also records metrics. The worker must not outlive this object.
  Worker Measure(Worker worker);

  // Returns the metrics in Prometheus's text format.
  std::string Render(uint32_t slots, bool ready);

 private:
  MetricSet set_;
  std::atomic<int> busy_ = 0;
};

}  // namespace faultline::runner
