// faultline-bench-observation measures the overhead of observation on one sandboxed command.
// Observed and plain runs alternate, so that both see the same noise.

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "common/clock.h"
#include "common/flags/command.h"
#include "runner/sandbox/sandbox.h"

namespace faultline::testing {
namespace {

using runner::Mount;

struct Flags {
  std::string tree;
  std::string script;
  uint32_t rounds = 21;
};

enum class Observed { kNothing, kPrograms, kPaths };

absl::StatusOr<absl::Duration> TimeRun(runner::Sandbox& sandbox, const Flags& flags,
                                       Observed observed) {
  ASSIGN_OR_RETURN(runner::Scratch scratch, sandbox.NewScratch());
  std::string output;
  runner::SandboxSpec spec = {
      .mounts = {Mount::Layered({flags.tree}, scratch.path() / "changes", "/tree")},
      .steps = {{.argv = {"sh", "-c", flags.script},
                 .env = {{"PATH", "/usr/bin"}, {"HOME", "/tree/.home"}},
                 .directory = "/tree",
                 .output = [&](std::string_view text) { output += text; }}},
      .observed_folder = observed == Observed::kNothing ? "" : "/tree",
      .observe_paths = observed == Observed::kPaths};
  for (const char* path : {"/usr", "/bin", "/lib", "/lib64", "/etc/alternatives"}) {
    if (Exists(path)) spec.mounts.push_back(Mount::ReadOnly(path, path));
  }

  const absl::Time start = SteadyNow();
  ASSIGN_OR_RETURN(const runner::SandboxResult result, sandbox.Run(spec, scratch));
  const absl::Duration elapsed = SteadyNow() - start;
  if (result.termination.kind != runner::Termination::Kind::kExited ||
      result.termination.code != 0) {
    return Fault("the command failed: {}", output);
  }
  if (result.trace.programs.empty() != (observed == Observed::kNothing)) {
    return Fault("this host cannot observe");
  }
  return elapsed;
}

double MedianMilliseconds(std::vector<absl::Duration> times) {
  std::ranges::sort(times);
  return absl::ToDoubleMilliseconds(times[times.size() / 2]);
}

absl::StatusOr<int> Measure(const Flags& flags) {
  ASSIGN_OR_RETURN(const TempFolder folder, TempFolder::Create(fs::path(flags.tree).parent_path()));
  ASSIGN_OR_RETURN(const auto sandbox, runner::Sandbox::Create({.scratch_folder = folder.path()}));
  std::vector<absl::Duration> plain;
  std::vector<absl::Duration> programs;
  std::vector<absl::Duration> paths;
  for (uint32_t round = 0; round < flags.rounds; ++round) {
    ASSIGN_OR_RETURN(plain.emplace_back(), TimeRun(*sandbox, flags, Observed::kNothing));
    ASSIGN_OR_RETURN(programs.emplace_back(), TimeRun(*sandbox, flags, Observed::kPrograms));
    ASSIGN_OR_RETURN(paths.emplace_back(), TimeRun(*sandbox, flags, Observed::kPaths));
  }
  fmt::print("{{\"plain\": {}, \"programs\": {}, \"paths\": {}}}\n", MedianMilliseconds(plain),
             MedianMilliseconds(programs), MedianMilliseconds(paths));
  return kExitGood;
}

}  // namespace
}  // namespace faultline::testing

int main(int argc, char** argv) {
  faultline::Command command("faultline-bench-observation", "Prints median times in milliseconds.");
  faultline::testing::Flags flags;
  command.Add("--tree DIR", flags.tree, "the absolute path of a project").Required();
  command.Add("--script TEXT", flags.script, "the shell command to run in it").Required();
  command.Add("--rounds N", flags.rounds, "how many runs of each kind").Between(1, 10'000);
  command.OnRun([&] { return faultline::testing::Measure(flags); });
  return command.Main(argc, argv);
}
