#include "common/http/metric_set.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

namespace faultline {
namespace {

// Registers the metric's family, or returns the one that is already registered under its name.
template <typename Builder>
auto& FamilyOf(Builder builder, const Metric& metric, prometheus::Registry& registry) {
  return builder.Name(metric.name).Help(metric.help).Register(registry);
}

}  // namespace

MetricSet::MetricSet() : registry_(std::make_unique<prometheus::Registry>()) {}

MetricSet::~MetricSet() = default;

void MetricSet::Count(const Metric& metric, const MetricLabels& labels, double amount) {
  FamilyOf(prometheus::BuildCounter(), metric, *registry_).Add(labels).Increment(amount);
}

void MetricSet::Set(const Metric& metric, const MetricLabels& labels, double value) {
  FamilyOf(prometheus::BuildGauge(), metric, *registry_).Add(labels).Set(value);
}

void MetricSet::Time(const Metric& metric, const MetricLabels& labels, absl::Duration duration) {
  Time(metric, labels, {&duration, 1});
}

void MetricSet::Time(const Metric& metric, const MetricLabels& labels,
                     std::span<const absl::Duration> durations) {
  static const prometheus::Histogram::BucketBoundaries kSeconds = {
      0.0005, 0.002, 0.01, 0.05, 0.25, 1, 5, 30, 120, 600, 3600};
  prometheus::Histogram& histogram =
      FamilyOf(prometheus::BuildHistogram(), metric, *registry_).Add(labels, kSeconds);
  for (const absl::Duration duration : durations)
    histogram.Observe(absl::ToDoubleSeconds(duration));
}

std::string MetricSet::Render() const {
  return prometheus::TextSerializer().Serialize(registry_->Collect());
}

}  // namespace faultline
