#pragma once

#include <fmt/core.h>

#include <functional>
#include <map>
#include <ostream>
#include <string>
#include <string_view>

#include "absl/time/time.h"

namespace faultline::sim {

// How often each kind of thing has happened.
using Counts = std::map<std::string, int, std::less<>>;

// The simulated clock and its queue of scheduled actions. Actions due at the same instant run in
// the order in which they were scheduled.
class Timeline {
 public:
  // `trace` may be null.
  explicit Timeline(std::ostream* trace) : trace_(trace) {}

  // The time since the simulation began.
  absl::Duration now() const { return now_; }

  void After(absl::Duration delay, std::function<void()> action);

  // Runs actions until `done` is true or `limit` has passed. Returns whether `done` is true.
  bool RunUntil(const std::function<bool()>& done, absl::Duration limit);
  void RunFor(absl::Duration time);

  bool tracing() const { return trace_ != nullptr; }

  template <typename... Args>
  void Note(fmt::format_string<Args...> format, Args&&... args) {
    if (tracing()) Write(fmt::format(format, std::forward<Args>(args)...));
  }

  // Counts an occurrence, and writes it to the trace.
  void Count(std::string_view what, std::string_view detail = "");
  const Counts& counts() const { return counts_; }

 private:
  void Write(std::string_view line);

  std::ostream* trace_;
  absl::Duration now_;
  std::multimap<absl::Duration, std::function<void()>> due_;
  Counts counts_;
};

}  // namespace faultline::sim
