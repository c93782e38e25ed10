#include "tests/sim/world/timeline.h"

#include <algorithm>

namespace faultline::sim {

void Timeline::After(absl::Duration delay, std::function<void()> action) {
  due_.emplace(now_ + std::max(delay, absl::ZeroDuration()), std::move(action));
}

bool Timeline::RunUntil(const std::function<bool()>& done, absl::Duration limit) {
  const absl::Duration end = now_ + limit;
  while (!done()) {
    if (due_.empty() || due_.begin()->first > end) {
      now_ = end;
      return false;
    }
    const auto next = due_.extract(due_.begin());
    now_ = next.key();
    next.mapped()();
  }
  return true;
}

void Timeline::RunFor(absl::Duration time) {
  RunUntil([] { return false; }, time);
}

void Timeline::Count(std::string_view what, std::string_view detail) {
  ++counts_[std::string(what)];
  Note("{}{}{}", what, detail.empty() ? "" : ": ", detail);
}

void Timeline::Write(std::string_view line) {
  *trace_ << fmt::format("{:9.3f}  {}\n", absl::ToDoubleSeconds(now_), line);
}

}  // namespace faultline::sim
