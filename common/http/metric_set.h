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

struct Metric {
  const char* name;
  const char* help;
};

using MetricLabels = std::map<std::string, std::string>;

// Prometheus metrics, each of which appears when it is first used. Thread-safe.
class MetricSet {
 public:
  MetricSet();
  ~MetricSet();

  // A counter, a gauge and a histogram.
  void Count(const Metric& metric, const MetricLabels& labels, double amount = 1);
  void Set(const Metric& metric, const MetricLabels& labels, double value);
  void Time(const Metric& metric, const MetricLabels& labels, absl::Duration duration);
  void Time(const Metric& metric, const MetricLabels& labels,
            std::span<const absl::Duration> durations);

  // In Prometheus's text format.
  std::string Render() const;

 private:
  std::unique_ptr<prometheus::Registry> registry_;
};

}  // namespace faultline
