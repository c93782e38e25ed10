#include <sched.h>

#include "absl/synchronization/notification.h"
#include "runner/sandbox/cgroup.h"
#include "runner/sandbox/process_stats.h"
#include "tests/runner/sandbox/sandbox_harness.h"

namespace faultline::testing {
namespace {

using runner::CgroupParent;
using runner::CgroupUse;

constexpr uint64_t kMebibyte = 1 << 20;

// Runs each test with cgroups, if the host has them, and without.
class Caps : public ::testing::TestWithParam<CgroupUse> {
 protected:
  std::string CapReachedBy(Step step, const runner::Caps& caps) {
    const Termination termination = harness.TerminationOf(std::move(step), caps);
    return termination.kind == Termination::Kind::kCapped ? termination.detail : "none";
  }

  SandboxHarness harness{GetParam()};
};

TEST_P(Caps, MemoryIsCappedEvenIfTheCommandCarriesOn) {
  EXPECT_EQ(CapReachedBy(harness.Shell("python3 -Sc 'b\"x\" * (200 << 20)'; exit 1"),
                         {.memory_bytes = 64 * kMebibyte}),
            "reached the memory cap of 64 MiB");
}

TEST_P(Caps, MemoryIsCountedOverAllProcesses) {
  const std::string allocate =
      "python3 -Sc 'import time; x = b\"x\" * (40 << 20); time.sleep(200)'";
  EXPECT_EQ(CapReachedBy(harness.Shell(fmt::format("{0} & {0} & {0}", allocate)),
                         {.memory_bytes = 100 * kMebibyte}),
            "reached the memory cap of 100 MiB");
}

TEST_P(Caps, RuntimesThatReserveAddressSpaceStillStart) {
  EXPECT_EQ(CapReachedBy(harness.Python("import mmap; mmap.mmap(-1, 1 << 38, mmap.MAP_PRIVATE, 0)\n"
                                        "print('reserved')"),
                         {.memory_bytes = 64 * kMebibyte}),
            "none");
  EXPECT_EQ(harness.output, "reserved\n");
}

TEST_P(Caps, ProcessesAreCapped) {
  const Step step = harness.Shell("for n in $(seq 30); do sleep 200 & done");
  EXPECT_EQ(CapReachedBy(step, {.processes = 10}), "reached the process cap of 10");
  EXPECT_EQ(CapReachedBy(step, {.processes = 40}), "none");
}

TEST_P(Caps, DiskIsCappedOverAllFiles) {
  const Step step = harness.Shell("for f in /tmp/a /dev/shm/b; do head -c 3M /dev/zero > $f; done");
  EXPECT_EQ(CapReachedBy(step, {.disk_bytes = 4 * kMebibyte}), "reached the disk cap of 4 MiB");
  EXPECT_EQ(CapReachedBy(step, {.disk_bytes = 8 * kMebibyte}), "none");
}

TEST_P(Caps, OnlyAnEndlessFloodOfOutputIsCapped) {
  uint64_t received = 0;
  Step step = harness.Shell("head -c 100M /dev/zero");
  step.output = [&](std::string_view text) { received += text.size(); };
  EXPECT_EQ(CapReachedBy(step, {}), "none");
  EXPECT_EQ(received, 100 * kMebibyte);

  step.argv = {"yes"};
  EXPECT_EQ(CapReachedBy(step, {.output_bytes = kMebibyte}), "reached the output cap of 1 MiB");
}

INSTANTIATE_TEST_SUITE_P(, Caps, ::testing::Values(CgroupUse::kIfAvailable, CgroupUse::kNever),
                         [](const auto& test) {
                           return test.param == CgroupUse::kNever ? "Rlimits" : "BestAvailable";
                         });

TEST(Starvation, IsTheCpuTimeLostToOtherProcesses) {
  const auto lost = [](uint32_t runnable_threads, int cpu_seconds) {
    runner::StarvationMeter meter(/*cpus=*/2);
    meter.Add(absl::Seconds(8), runnable_threads, absl::Seconds(cpu_seconds));
    return absl::ToInt64Seconds(meter.TimeLost());
  };
  EXPECT_EQ(lost(0, 0), 0) << "asleep";
  EXPECT_EQ(lost(1, 8), 0) << "spinning, with a CPU to itself";
  EXPECT_EQ(lost(1, 2), 6) << "with a quarter of a CPU";
  EXPECT_EQ(lost(50, 16), 0) << "its own threads fill the machine";
  EXPECT_EQ(lost(50, 8), 4) << "with half of the machine";
}

TEST(Starvation, IsReportedWithATimeoutOrExtendsIt) {
  // Both sandboxes are pinned to one CPU.
  const std::string spin =
      fmt::format("exec taskset -c {} sh -c 'echo; while :; do :; done'", sched_getcpu());
  SandboxHarness harness;
  absl::Notification spinning;
  const std::jthread competitor([&](const std::stop_token& stop) {
    Step step = harness.Shell(spin);
    step.output = [&](std::string_view) { spinning.Notify(); };
    SandboxHarness other;
    runner::Scratch scratch = Must(other.sandbox->NewScratch());
    other.TryRun({.steps = {step}}, scratch, stop).IgnoreError();
  });
  ASSERT_TRUE(Eventually([&] { return spinning.HasBeenNotified(); }));

  Step step = harness.Shell(spin);
  step.timeout = absl::Milliseconds(500);
  const Termination termination = harness.TerminationOf(step);
  EXPECT_EQ(termination.kind, Termination::Kind::kTimedOut);
  EXPECT_TRUE(termination.starved);

  step.extend_if_starved = true;
  const SandboxResult extended = harness.Run({.steps = {step}});
  EXPECT_EQ(extended.termination.kind, Termination::Kind::kTimedOut);
  EXPECT_GT(extended.duration, step.timeout * 1.3);
}

TEST(CgroupParent, IsFoundInVersion1BeneathAContainersRoot) {
  const CgroupParent parent = Must(CgroupParent::Locate(
      "8:pids:/pod\n4:memory:/pod/a:b\n0::/\n",
      "40 36 0:36 /pod /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory\n"
      "44 36 0:40 /pod /sys/fs/cgroup/pids rw shared:4 - cgroup cgroup rw,pids\n"
      "46 36 0:42 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw\n"));
  EXPECT_FALSE(parent.version2);
  EXPECT_EQ(parent.memory, "/sys/fs/cgroup/memory/a:b");
  EXPECT_EQ(parent.pids, "/sys/fs/cgroup/pids");
}

TEST(CgroupParent, IsFoundInVersion2BeforeAndAfterTheRunnerHasMoved) {
  for (const char* membership : {"0::/runner.service\n", "0::/runner.service/faultline-runner\n"}) {
    const CgroupParent parent = Must(CgroupParent::Locate(
        membership, "35 24 0:30 / /sys/fs/cgroup rw shared:9 - cgroup2 cgroup2 rw,nsdelegate\n"));
    EXPECT_TRUE(parent.version2);
    EXPECT_EQ(parent.memory, "/sys/fs/cgroup/runner.service");
  }
  EXPECT_FALSE(CgroupParent::Locate("0::/\n", "").ok());
}

}  // namespace
}  // namespace faultline::testing
