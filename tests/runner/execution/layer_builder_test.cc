#include <future>

#include "common/text.h"
#include "tests/runner/execution/executor_harness.h"

namespace faultline::testing {
namespace {

using Layers = WithAndWithoutOverlays;

// Each script writes a random mark, which distinguishes a cached layer from a new one.
constexpr const char* kSetup =
    "project { setup { inputs: '*.lock'"
    "  script: 'ls -A > ~/seen; mkdir deps; cat /proc/sys/kernel/random/uuid > deps/mark' } }";
constexpr const char* kBuild =
    "project { build { script: 'cat source /proc/sys/kernel/random/uuid > out; rm source' } }";

std::string LastLine(const std::string& text) {
  return std::string(Lines(text).back());
}

TEST_P(Layers, NothingThatARunWritesReachesAnother) {
  const runner::Checkout tree = harness.Tree({{"source", "one\n"}});
  for (int run = 0; run < 2; ++run) {
    harness.Output(tree, "grep -q one out && rm out && mkdir mark ~/mark /tmp/mark", kBuild);
  }
}

TEST_P(Layers, SetupSeesOnlyItsInputs) {
  EXPECT_THAT(
      harness.Output(harness.Tree({{"deps.lock", "1"}, {"source", ""}}), "cat ~/seen; ls", kSetup),
      ::testing::EndsWith("---\ndeps.lock\ndeps\ndeps.lock\nsource\n"));
}

TEST_P(Layers, SetupSeesTheInputsOfALayeredTree) {
  const runner::Checkout tree =
      harness.Changed(harness.Tree({{"gone.lock", "1"}, {"deps.lock", "1"}}),
                      {{"gone.lock", std::nullopt}, {"deps.lock", "2"}});
  const char* setup = "project { setup { inputs: '*.lock' script: 'cat * > ok' } }";
  EXPECT_THAT(harness.Output(tree, "ls; cat ok", setup),
              ::testing::EndsWith("---\ndeps.lock\nok\n2"));
}

TEST_P(Layers, AWhiteoutDoesNotHideAFolderThatSetupMakes) {
  const runner::Checkout tree = harness.Changed(
      harness.Tree({{"deps/vendored", ""}, {"source", ""}}), {{"deps", std::nullopt}});
  EXPECT_EQ(LastLine(harness.Output(tree, "echo * deps/*", kSetup)), "deps source deps/mark");
}

TEST_P(Layers, SetupIsCachedByItsInputsTheRepositoryAndTheTenant) {
  const auto mark = [&](const std::string& lock, const std::string& source) {
    return LastLine(harness.Output(harness.Tree({{"deps.lock", lock}, {"source", source}}),
                                   "cat deps/mark", kSetup));
  };
  const std::string first = mark("1", "a");
  EXPECT_EQ(mark("1", "b"), first);
  EXPECT_NE(mark("2", "a"), first);

  harness.tenant = "other";
  EXPECT_NE(mark("1", "a"), first);
  harness.tenant = "acme";
  harness.repository.set_url("/srv/git/other");
  EXPECT_NE(mark("1", "a"), first);
  harness.repository.clear_url();

  harness.Start();
  EXPECT_EQ(mark("1", "a"), first);
  harness.options.host_env["PATH"] = "/bin";
  harness.Start();
  EXPECT_NE(mark("1", "a"), first) << "the toolchain changed";
}

TEST_P(Layers, ABuildIsCachedByTreeAndNeverCrossesToAnother) {
  const auto built = [&](const std::string& source) {
    return LastLine(
        harness.Output(harness.Tree({{"source", source}}), "test ! -e source && cat out", kBuild));
  };
  const std::string first = built("one");
  EXPECT_THAT(first, StartsWith("one"));
  EXPECT_THAT(built("two"), StartsWith("two"));
  EXPECT_EQ(built("one"), first);
}

TEST_P(Layers, ABuildSeesTheSetupAndTheTreeOverridesTheSetup) {
  EXPECT_EQ(LastLine(harness.Output(
                harness.Tree({{"deps.lock", "tree"}}), "cat out ~/tool",
                "project { setup { inputs: 'deps.lock' script: 'printf setup | tee "
                "deps.lock dep ~/tool' } build { script: 'cat dep deps.lock > out' } }")),
            "setuptreesetup");
}

INSTANTIATE_TEST_SUITE_P(, Layers, ::testing::Bool(), Layers::Name);

TEST(Build, RunsOnceForConcurrentTasks) {
  ExecutorHarness harness;
  ExecutorHarness other_process;
  other_process.options.cache_folder = harness.options.cache_folder;
  harness.Start();
  other_process.Start();
  const runner::Checkout tree = harness.Tree({{"source", "one"}});

  std::vector<std::future<std::string>> runs;
  for (ExecutorHarness* runner : {&harness, &harness, &other_process, &other_process}) {
    runs.push_back(std::async(std::launch::async,
                              [&, runner] { return runner->Output(tree, "cat out", kBuild); }));
  }
  int builds = 0;
  for (auto& run : runs) builds += Contains(run.get(), "--- build ---") ? 1 : 0;
  EXPECT_EQ(builds, 1);
}

TEST(Build, OldLayersAreEvictedForNewOnes) {
  ExecutorHarness harness;
  harness.options.cache_bytes = 3 << 20;
  const auto is_built_afresh = [&](const std::string& source) {
    return Contains(harness.Output(harness.Tree({{"source", source}}), "test -s out",
                                   "project { build { script: 'head -c 2M /dev/zero > out' } }"),
                    "--- build ---");
  };
  EXPECT_TRUE(is_built_afresh("one"));
  EXPECT_FALSE(is_built_afresh("one"));
  EXPECT_TRUE(is_built_afresh("two"));
  EXPECT_TRUE(is_built_afresh("one"));
}

TEST(Build, AFailureQuotesItsErrorLineIsMeteredAndIsNotCached) {
  ExecutorHarness harness;
  const runner::Checkout tree = harness.Tree({{"fee.cc", "int fee = free_from;\n"}});
  for (int run = 0; run < 2; ++run) {
    const ExecutorHarness::RunOutput ran = Must(harness.TryRun(
        tree, "true",
        "project { build { script: 'echo Compiling; g++ -c fee.cc; echo Stopped; exit 2' } }"));
    EXPECT_EQ(ran.result.cause(), v1::CAUSE_BUILD_ERROR);
    EXPECT_THAT(ran.result.obstacle().message(),
                AllOf(StartsWith("the build script exited with 2: "), HasSubstr("not declared")));
    EXPECT_EQ(ran.result.obstacle().missing_name(), "free_from");
    EXPECT_THAT(ran.log, HasSubstr("Compiling"));
    EXPECT_GT(ran.metered, absl::ZeroDuration());
  }
}

TEST(Setup, AFailureIsASetupErrorAndNotATestFailure) {
  ExecutorHarness harness;
  const v1::RunResult result = Must(harness.TryRun(harness.Tree({}), "exit 1",
                                                   "project { setup { script: 'cat deps.lock' } }"))
                                   .result;
  EXPECT_EQ(result.cause(), v1::CAUSE_SETUP_ERROR);
  EXPECT_THAT(result.obstacle().message(), HasSubstr("deps.lock: No such file"));
}

TEST(Setup, IsTheOnlyStepThatMayBeGivenANetwork) {
  const std::string hosts = fs::read_symlink("/proc/self/ns/net");
  const auto steps_on_the_hosts_network = [&](bool allowed) {
    ExecutorHarness harness;
    harness.options.dangerously_give_setup_a_network = allowed;
    return LastLine(harness.Output(
        harness.Tree({}),
        fmt::format("readlink /proc/self/ns/net > test; echo = $(grep -lF '{}' *)", hosts),
        "project { setup { script: 'readlink /proc/self/ns/net > setup' }"
        "          build { script: 'readlink /proc/self/ns/net > build' } }"));
  };
  EXPECT_EQ(steps_on_the_hosts_network(false), "=");
  EXPECT_EQ(steps_on_the_hosts_network(true), "= setup");
}

}  // namespace
}  // namespace faultline::testing
