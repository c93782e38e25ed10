// `faultline bisect`: finds the commit that introduced a bug.

#include "cli/commands/commands.h"
#include "cli/commands/run_job.h"
#include "proof/bisection/limits.h"

namespace faultline::cli {
namespace {

struct BisectFlags {
  FixFlags fix;
  std::string good;
  uint32_t max_runs = 0;
  JobFlags job;
};

absl::StatusOr<int> Bisect(const BisectFlags& flags, const Console& console) {
  ASSIGN_OR_RETURN(Submission submission, Submission::Begin(flags.job));
  v1::BisectionSpec& spec = *submission.spec().mutable_bisection();
  ASSIGN_OR_RETURN(*spec.mutable_fix(), submission.Fix(flags.fix));
  ASSIGN_OR_RETURN(*spec.mutable_good(), submission.ResolveRevision(flags.good));
  spec.set_max_runs(flags.max_runs);
  return Report(RunJob(std::move(submission), flags.job, console), flags.job.json, console);
}

}  // namespace

void AddBisect(Command& program, const Console& console) {
  Command& command = program.Subcommand(
      "bisect", "Find the commit that introduced the bug that a fix's test catches");
  BisectFlags& flags = command.NewFlags<BisectFlags>();
  AddFixFlags(command, flags.fix);
  command.Add("--good REV", flags.good, "A revision believed to be good, which is tested too");
  command.Add("--max-runs N", flags.max_runs, "Stop after this many runs (default: 200)")
      .Between(proof::bisection::kMinRuns, proof::bisection::kMaxRuns);
  AddJobFlags(command, flags.job);
  command.Examples({
      "faultline bisect HEAD -- pytest tests/test_pricing.py::test_boundary",
      "faultline bisect 4f2a91c --good v2.3.0 --max-runs 40 -- go test -run TestFee ./pricing",
  });
  command.OnRun([&] { return Bisect(flags, console); });
}

}  // namespace faultline::cli
