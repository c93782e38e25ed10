// faultline-bench-trees measures the cost of a run and of a new tree in repositories of several
// sizes, which tests/bench/trees.py creates. The repositories alternate, so all see the same noise.

#include <unistd.h>

#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/str_join.h"
#include "common/clock.h"
#include "common/flags/command.h"
#include "common/text.h"
#include "runner/daemon/worker.h"
#include "tests/bench/trees/bare_sandbox.h"

namespace faultline::testing {
namespace {

constexpr int kRuns = 200;
constexpr std::size_t kMutants = 100;
constexpr std::size_t kBisections = 16;

// Returns the first line that commit number `number` writes to its file.
std::string RevisionLine(std::size_t number) {
  return fmt::format("REVISION = {}\n", number);
}

// One repository, and the times that were measured in it.
struct Subject {
  struct Commit {
    std::string id;
    std::string file;
  };

  static absl::StatusOr<Subject> Load(const fs::path& folder) {
    Subject subject = {.name = folder.filename()};
    subject.repository.set_url(folder);
    ASSIGN_OR_RETURN(const std::string listing, ReadFile(folder / "commits.txt"));
    for (const std::string_view line : Lines(listing)) {
      const std::vector<std::string_view> words = Split(line, ' ');
      subject.commits.push_back({std::string(words.at(0)), std::string(words.at(1))});
    }
    return subject;
  }

  v1::TreeSpec TreeAt(std::size_t number) const {
    v1::TreeSpec tree;
    tree.set_commit(commits.at(number).id);
    return tree;
  }

  std::string MediansAsJson() {
    std::vector<std::string> members;
    for (auto& [work, durations] : times) {
      std::ranges::sort(durations);
      const absl::Duration median = durations[durations.size() / 2];
      members.push_back(fmt::format(R"("{}": {})", work, absl::ToDoubleMilliseconds(median)));
    }
    return fmt::format(R"("{}": {{{}}})", name, absl::StrJoin(members, ", "));
  }

  std::string name;
  v1::Repository repository;
  // The commits, oldest first.
  std::vector<Commit> commits;
  std::map<std::string, std::vector<absl::Duration>> times;
};

// Times runs and checkouts with a real worker and source manager.
class Measurement {
 public:
  explicit Measurement(fs::path scratch) : scratch_(std::move(scratch)) {}

  absl::Status Take(std::vector<Subject>& subjects) {
    ASSIGN_OR_RETURN(sources_, runner::SourceManager::Create(SourceOptions()));
    for (Subject& subject : subjects) {
      RETURN_IF_ERROR(TimeCommit(subject, "whole", subject.commits.size() - 1));
    }
    // Otherwise unmounting the first overlay would include the time to flush those trees.
    sync();
    RETURN_IF_ERROR(TimeRuns(subjects));
    RETURN_IF_ERROR(TimeMutants(subjects));
    return TimeProbes(subjects);
  }

 private:
  runner::SourceOptions SourceOptions() const {
    return {.cache_folder = scratch_ / "source", .allowed_repositories = {scratch_.parent_path()}};
  }

  absl::StatusOr<runner::Worker> WorkerWith(fs::path bubblewrap) const {
    return runner::MakeWorker(SourceOptions(), {.cache_folder = scratch_ / "runs",
                                                .host_env = CurrentEnvironment(),
                                                .bubblewrap = std::move(bubblewrap)});
  }

  absl::StatusOr<absl::Duration> RunTrue(const runner::Worker& worker,
                                         const Subject& subject) const {
    v1::Task task;
    *task.mutable_repository() = subject.repository;
    *task.mutable_run()->mutable_tree() = subject.TreeAt(subject.commits.size() - 1);
    task.mutable_run()->mutable_command()->add_argv("/bin/true");
    task.mutable_run()->mutable_command()->set_fails_by(v1::FAILS_BY_EXIT_CODE);
    const absl::Time start = SteadyNow();
    ASSIGN_OR_RETURN(const v1::TaskResult result, worker(context_, task));
    const absl::Duration took = SteadyNow() - start;
    if (result.run().outcome() != v1::OUTCOME_PASSED) return Fault("`true` did not pass");
    return took;
  }

  absl::StatusOr<BareSandbox> PeerFor(const Subject& subject) const {
    const fs::path folder = scratch_ / "peers" / subject.name;
    ASSIGN_OR_RETURN(const fs::path recorder, BareSandbox::WriteRecorder(folder));
    ASSIGN_OR_RETURN(const runner::Worker worker, WorkerWith(recorder));
    RETURN_IF_ERROR(RunTrue(worker, subject).status());
    return BareSandbox::Load(folder);
  }

  // A runner cleans up after a run in the background. Its runs are therefore timed in series, so
  // that each includes the previous run's clean-up and the peer's runs include none.
  absl::Status TimeRuns(std::vector<Subject>& subjects) const {
    constexpr int kSeries = 5;
    for (int series = 0; series < kSeries; ++series) {
      for (Subject& subject : subjects) {
        ASSIGN_OR_RETURN(const BareSandbox peer, PeerFor(subject));
        for (int run = 0; run < kRuns / kSeries; ++run) {
          ASSIGN_OR_RETURN(subject.times["bubblewrap"].emplace_back(), peer.Run());
        }
        ASSIGN_OR_RETURN(const runner::Worker worker, WorkerWith("bwrap"));
        for (int run = 0; run < kRuns / kSeries; ++run) {
          ASSIGN_OR_RETURN(subject.times["run"].emplace_back(), RunTrue(worker, subject));
        }
      }
    }
    return absl::OkStatus();
  }

  absl::Status TimeMutants(std::vector<Subject>& subjects) const {
    for (std::size_t mutant = 0; mutant < kMutants; ++mutant) {
      for (Subject& subject : subjects) {
        const std::size_t last = subject.commits.size() - 1;
        v1::TreeSpec tree = subject.TreeAt(last);
        v1::Splice& splice = *tree.add_edits()->mutable_splice();
        splice.set_path(subject.commits.at(last - mutant).file);
        splice.set_old_text("REVISION");
        splice.set_new_text("MUTATION");
        RETURN_IF_ERROR(TimeTree(subject, "mutant", tree, splice.path(), splice.new_text()));
      }
    }
    return absl::OkStatus();
  }

  // Times the probes of bisections with evenly spaced culprits. Cached probes are not counted.
  absl::Status TimeProbes(std::vector<Subject>& subjects) const {
    const std::size_t last = subjects.front().commits.size() - 1;
    std::set<std::size_t> seen;
    for (std::size_t bisection = 0; bisection < kBisections; ++bisection) {
      const std::size_t culprit = last * (2 * bisection + 1) / (2 * kBisections);
      std::size_t good = 0;
      std::size_t bad = last;
      while (bad - good > 1) {
        const std::size_t probe = (good + bad) / 2;
        const std::string work = seen.insert(probe).second ? "probe" : "cached";
        for (Subject& subject : subjects) RETURN_IF_ERROR(TimeCommit(subject, work, probe));
        (probe < culprit ? good : bad) = probe;
      }
    }
    return absl::OkStatus();
  }

  absl::Status TimeCommit(Subject& subject, const std::string& work, std::size_t number) const {
    return TimeTree(subject, work, subject.TreeAt(number), subject.commits[number].file,
                    RevisionLine(number));
  }

  absl::Status TimeTree(Subject& subject, const std::string& work, const v1::TreeSpec& tree,
                        const std::string& file, std::string_view expected_start) const {
    const absl::Time start = SteadyNow();
    ASSIGN_OR_RETURN(const runner::Checkout checkout,
                     sources_->CheckOut(context_, subject.repository, tree));
    subject.times[work].push_back(SteadyNow() - start);

    const runner::FolderStack::Item item = checkout.files.Find(file);
    if (item.exists() && ReadFile(item.on_host()).value_or("").starts_with(expected_start)) {
      return absl::OkStatus();
    }
    return Fault("{} is wrong in a tree of {}", file, tree.commit());
  }

  const fs::path scratch_;
  const runner::TaskContext context_ = {
      .tenant = "bench", .log = [](std::string_view) {}, .meter = [](absl::Duration) {}};
  std::unique_ptr<runner::SourceManager> sources_;
};

absl::StatusOr<int> Measure(const fs::path& folder, const std::vector<std::string>& names) {
  std::vector<Subject> subjects;
  for (const std::string& name : names) {
    ASSIGN_OR_RETURN(subjects.emplace_back(), Subject::Load(folder / name));
  }
  ASSIGN_OR_RETURN(const TempFolder scratch, TempFolder::Create(folder));
  RETURN_IF_ERROR(Measurement(scratch.path()).Take(subjects));

  std::vector<std::string> members(subjects.size());
  std::ranges::transform(subjects, members.begin(), &Subject::MediansAsJson);
  fmt::print("{{{}}}\n", absl::StrJoin(members, ", "));
  return kExitGood;
}

}  // namespace
}  // namespace faultline::testing

int main(int argc, char** argv) {
  faultline::Command command("faultline-bench-trees", "Prints median times in milliseconds.");
  std::string folder;
  std::vector<std::string> names;
  command.Add("--folder DIR", folder, "holds the repositories, and takes the cache").Required();
  command.Add("--repo NAME", names, "one of them; may be repeated").Required();
  command.OnRun(
      [&] { return faultline::testing::Measure(faultline::fs::absolute(folder), names); });
  return command.Main(argc, argv);
}
