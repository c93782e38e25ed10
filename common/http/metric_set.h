// Collects Prometheus metrics. This wraps prometheus-cpp.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>

#include "absl/time/time.h"

namespace prometheus {
class Registry;
}  // namespace prometheus

namespace faultline {

// A metric's name and help text.
struct Metric {
  const char* name;
  const char* help;
};

using MetricLabels = std::map<std::string, std::string>;

// A registry of metrics. Each metric is registered on first use. Thread-safe.
class MetricSet {
 public:
  MetricSet();
  ~MetricSet();

  // Count increments a counter, Set sets a gauge, and Time adds to a histogram.
  void Count(const Metric& metric, const MetricLabels& labels, double amount = 1);
  void Set(const Metric& metric, const MetricLabels& labels, double value);
  void Time(const Metric& metric, const MetricLabels& labels, absl::Duration duration);
  void Time(const Metric& metric, const MetricLabels& labels,
            std::span<const absl::Duration> durations);

  // Returns all metrics in Prometheus's text format.
  std::string Render() const;

 private:
  std::unique_ptr<prometheus::Registry> registry_;
};

}  // namespace faultline
