// faultline-sim: runs many seeds, or replays one.

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <atomic>
#include <iostream>
#include <map>
#include <thread>
#include <vector>

#include "absl/synchronization/mutex.h"
#include "tests/sim/world/simulation.h"

namespace faultline::sim {
namespace {

constexpr int kFailuresShown = 10;

void Show(uint64_t seed, const Violation& violation) {
  std::cout << fmt::format("seed {} breaks the rule that {}: {}\n", seed, violation.rule(),
                           violation.what());
}

int Replay(uint64_t seed, const PlantedBug& bug) {
  const Report report = Simulate(seed, bug, &std::cout);
  if (report.violation) Show(seed, *report.violation);
  return report.violation ? 1 : 0;
}

int RunMany(uint64_t first, uint64_t seeds, unsigned threads, const PlantedBug& bug) {
  std::atomic<uint64_t> next = 0;
  absl::Mutex mutex;
  Counts counts;
  std::map<uint64_t, Violation> violations;
  const auto work = [&] {
    for (uint64_t i = next++; i < seeds; i = next++) {
      const Report report = Simulate(first + i, bug);
      const absl::MutexLock lock(&mutex);
      for (const auto& [what, count] : report.counts) counts[what] += count;
      if (report.violation) violations.emplace(first + i, *report.violation);
    }
  };
  std::vector<std::jthread> workers(threads);
  for (std::jthread& worker : workers) worker = std::jthread(work);
  for (std::jthread& worker : workers) worker.join();

  for (const auto& [what, count] : counts) std::cout << fmt::format("{:>10}  {}\n", count, what);
  int shown = 0;
  for (const auto& [seed, violation] : violations) {
    if (++shown <= kFailuresShown) Show(seed, violation);
  }
  std::cout << fmt::format("{} of {} seeds passed.{}\n", seeds - violations.size(), seeds,
                           violations.empty() ? "" : " Replay one with --seed.");
  return violations.empty() ? 0 : 1;
}

int Main(int argc, char** argv) {
  std::optional<uint64_t> seed;
  uint64_t first = 1;
  uint64_t seeds = 10'000;
  unsigned threads = std::max(std::thread::hardware_concurrency(), 1U);
  std::string bug_name;
  std::vector<std::string> bug_names;
  bug_names.reserve(PlantedBugs().size());
  for (const PlantedBug& bug : PlantedBugs()) bug_names.emplace_back(bug.name);

  CLI::App app("Runs the coordinator's core in a simulated world of faults.");
  app.add_option("--seed", seed, "Replay this one seed, and print its trace");
  app.add_option("--first", first, "The first seed")->capture_default_str();
  app.add_option("--seeds", seeds, "How many seeds")->capture_default_str();
  app.add_option("--threads", threads, "How many at a time")->check(CLI::Range(1, 1024));
  app.add_option("--plant", bug_name, "Plant this bug")->check(CLI::IsMember(bug_names));
  CLI11_PARSE(app, argc, argv);

  const PlantedBug bug = FindPlantedBug(bug_name).value_or(PlantedBug());
  return seed ? Replay(*seed, bug) : RunMany(first, seeds, threads, bug);
}

}  // namespace
}  // namespace faultline::sim

int main(int argc, char** argv) {
  return faultline::sim::Main(argc, argv);
}
