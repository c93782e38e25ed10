// Tests which report files a sandbox collects.

#include <string>

#include "runner/sandbox/shim/collected_files.h"
#include "tests/runner/sandbox/sandbox_harness.h"

namespace faultline::testing {
namespace {

// Runs both scripts in /tmp, and returns "PATH=CONTENT " for each collected file.
std::string Collected(const std::string& pattern, const std::string& earlier_script,
                      const std::string& script) {
  SandboxHarness harness;
  runner::Scratch scratch = Must(harness.sandbox->NewScratch());
  Must(MakeFolders(scratch.path() / "out"));
  SandboxSpec spec = {.mounts = {Mount::Writable(scratch.path() / "out", "/out")},
                      .steps = {harness.Shell(earlier_script), harness.Shell(script)},
                      .collect_from = pattern,
                      .collect_to = "/out/packed"};
  for (Step& step : spec.steps) step.directory = "/tmp";
  Must(harness.TryRun(spec, scratch));

  const std::string packed = Must(ReadFile(scratch.path() / "out/packed"));
  const auto files = shim::Unpack(packed);
  if (!files) return "too much";
  std::string listing;
  for (const auto& [path, content] : *files) listing += fmt::format("{}={} ", path, content);
  return listing;
}

TEST(Collecting, TakesOnlyAFreshRegularFile) {
  const std::string stale = "printf stale > report";
  EXPECT_EQ(Collected("report", stale, "printf fresh >> report"), "report=fresh ");
  EXPECT_EQ(Collected("/tmp/report", stale, "printf fresh > report"), "report=fresh ");
  EXPECT_EQ(Collected("report", stale, "true"), "");
  EXPECT_EQ(Collected("report", stale, "mkfifo report; echo planted > /out/packed"), "");
}

TEST(Collecting, TakesTheXmlThatTheStepWroteInAFolder) {
  EXPECT_EQ(
      Collected("r", "mkdir -p r/sub; touch -d yesterday r/old.xml r/again.xml",
                "cat r/old.xml; chmod +x r/old.xml; : > r/again.xml; printf 1 > r/sub/new.xml;"
                "touch r/log.txt; ln -s . r/loop"),
      "r/again.xml= r/sub/new.xml=1 ");
}

TEST(Collecting, ExpandsAGlob) {
  const std::string script =
      "mkdir -p out a/b/out .hidden/out;"
      "touch out/T-1.xml a/b/out/T-2.xml a/b/out/other.xml .hidden/out/T-3.xml";
  EXPECT_EQ(Collected("**/out/T-*.xml", "true", script), "a/b/out/T-2.xml= out/T-1.xml= ");
  EXPECT_EQ(Collected("*/?/out", "true", script), "a/b/out/T-2.xml= a/b/out/other.xml= ");
  EXPECT_EQ(Collected("out/**", "true", script), "out/T-1.xml= ");
}

TEST(Collecting, CollectsNoFileIfTheFilesExceedTheLimit) {
  EXPECT_EQ(Collected(".", "true", "touch a.xml; truncate -s 65M b.xml"), "too much");
}

}  // namespace
}  // namespace faultline::testing
