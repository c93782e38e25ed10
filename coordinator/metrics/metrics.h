#pragma once

#include <string>

#include "common/http/metric_set.h"
#include "coordinator/server/coordinator.h"

namespace faultline::coordinator {

// The coordinator's Prometheus metrics, which docs/operating.md lists. Thread-safe.
class Metrics {
 public:
  Metrics();

  void Observe(const Observations& observations, absl::Duration commit_time);

  // In Prometheus's text format.
  std::string Render(const FleetStats& stats) const;

 private:
  MetricSet events_;
};

}  // namespace faultline::coordinator
