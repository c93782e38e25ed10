#include <netinet/in.h>
#include <sys/socket.h>

#include "common/text.h"
#include "tests/runner/sandbox/sandbox_harness.h"
#include "tests/support/git_repo.h"

namespace faultline::testing {
namespace {

TEST(Isolation, TheEnvironmentIsExactlyWhatWasGiven) {
  SandboxHarness harness;
  Step step = harness.Shell("");
  step.argv = {"env"};
  step.env["TEXT"] = "two words\xff";
  harness.TerminationOf(step);
  EXPECT_EQ(harness.output, "PATH=/usr/bin\nTEXT=two words\xff\n");
}

TEST(Isolation, ThereIsOneOrdinaryUserWithNoCapabilities) {
  SandboxHarness harness;
  EXPECT_EQ(harness.Output("id -un; id -u; uname -n; getent hosts localhost | tr -s ' '"),
            "faultline\n1000\nfaultline\n127.0.0.1 localhost faultline\n");
  EXPECT_EQ(harness.Output("grep -E '^(CapEff|CapBnd|NoNewPrivs|Seccomp):' /proc/self/status"),
            "CapEff:\t0000000000000000\nCapBnd:\t0000000000000000\nNoNewPrivs:\t1\nSeccomp:\t2\n");
}

TEST(Isolation, EveryNamespaceDiffersFromTheHosts) {
  SandboxHarness harness;
  for (const std::string name : {"user", "mnt", "pid", "ipc", "uts", "net"}) {
    const std::string path = "/proc/self/ns/" + name;
    EXPECT_NE(Trim(harness.Output("readlink " + path)), fs::read_symlink(path).native());
  }
}

TEST(Isolation, OnlyWhatIsMountedCanBeSeen) {
  SandboxHarness harness;
  EXPECT_EQ(harness.Output("ls -A /etc /tmp | xargs"),
            "/etc: gitconfig group hosts nsswitch.conf passwd /tmp:\n");
  EXPECT_EQ(harness.Output("cd /proc; echo [0-9]*"), "1 2\n");
  EXPECT_EQ(harness.Output("ls /proc/$$/fd"), "0\n1\n2\n");
}

TEST(Isolation, OnlyScratchSpaceIsWritableAndItStartsEmpty) {
  SandboxHarness harness;
  const TempFolder shown = Scratch();
  const std::string script =
      "for place in / /etc /dev /shown /tmp /var/tmp /dev/shm; do"
      "  if mkdir $place/mark 2>/dev/null; then echo $place; fi; "
      "done";
  for (int run = 0; run < 2; ++run) {
    EXPECT_EQ(harness.Output(script, {Mount::ReadOnly(shown.path(), "/shown")}),
              "/tmp\n/var/tmp\n/dev/shm\n");
  }
}

TEST(Isolation, TheKernelsSettingsAreNotWritableEvenForRoot) {
  SandboxHarness harness;
  EXPECT_EQ(harness.Output("find /proc/sys/kernel/core_pattern /proc/sys/vm -writable"), "");
}

TEST(Isolation, TheHostsLoopbackIsReachedOnlyWhenTheNetworkIsShared) {
  const Fd server(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_in address = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  ASSERT_EQ(bind(server.get(), reinterpret_cast<sockaddr*>(&address), size), 0);
  ASSERT_EQ(listen(server.get(), 1), 0);
  getsockname(server.get(), reinterpret_cast<sockaddr*>(&address), &size);

  SandboxHarness harness;
  const Step connect = harness.Python(
      fmt::format("import socket; print(socket.socket().connect_ex(('127.0.0.1', {})) == 0)",
                  ntohs(address.sin_port)));
  harness.Run({.steps = {connect}});
  EXPECT_EQ(harness.output, "False\n");
  harness.Run({.steps = {connect}, .dangerously_share_the_network = true});
  EXPECT_EQ(harness.output, "True\n");
}

TEST(Isolation, TheFilterRefusesNewNamespacesAndUncommonSockets) {
  SandboxHarness harness;
  EXPECT_THAT(harness.Output("! unshare --user true"), HasSubstr("Operation not permitted"));
  harness.TerminationOf(
      harness.Python("import socket; socket.socket(socket.AF_PACKET, socket.SOCK_RAW)"));
  EXPECT_THAT(harness.output, HasSubstr("Address family not supported"));
}

TEST(Isolation, ACommandCannotReachTheShimOrItsReport) {
  SandboxHarness harness;
  const Termination termination = harness.TerminationOf(harness.Shell(
      "kill -KILL 1; kill -STOP 1; readlink /proc/1/fd/3 || head -c1 /proc/1/environ || "
      "prlimit --pid 1 --nofile=0 || exit 7"));
  EXPECT_EQ(termination.kind, Termination::Kind::kExited);
  EXPECT_EQ(termination.code, 7) << harness.output;
}

// Runs each test with overlays, and with a bubblewrap that is too old for them.
class Layers : public ::testing::TestWithParam<bool> {
 protected:
  static constexpr const char* kOldBubblewrap =
      R"(case "$*" in *--overlay-src*) echo 'bwrap: Unknown option' >&2; exit 1;; esac
         exec bwrap "$@")";

  SandboxHarness harness{runner::CgroupUse::kIfAvailable, GetParam() ? "" : kOldBubblewrap};
  const fs::path low = harness.folder.path() / "low, with: marks";
  const fs::path high = harness.folder.path() / "high";
  runner::Scratch scratch = Must(harness.sandbox->NewScratch());
};

TEST_P(Layers, AreMergedAndNeverChanged) {
  if (!GetParam()) {
    ASSERT_FALSE(harness.sandbox->has_overlays());
  }
  WriteFiles(low, {{"both", "low\n"}, {"folder/low", "low\n"}, {"gone", ""}});
  WriteFiles(high, {{"both", "high\n"}, {"folder/high", "high\n"}});
  Must(WriteFile(high / "tool", "#!/bin/sh\necho ran\n", 0755));
  fs::create_symlink("tool", high / "link");

  const Step step =
      harness.Shell("cd /tree; cat both folder/*; ./link; rm gone; echo new > both; cat both");
  Must(harness.TryRun({.mounts = {Mount::Layered({low, high}, scratch.path() / "changes", "/tree")},
                       .steps = {step}},
                      scratch));
  EXPECT_EQ(harness.output, "high\nhigh\nlow\nran\nnew\n");
  EXPECT_EQ(Must(ReadFile(high / "both")), "high\n");
  EXPECT_TRUE(Exists(low / "gone"));
  EXPECT_EQ(Must(ReadFile(scratch.path() / "changes/both")), "new\n");
}

TEST_P(Layers, CannotRedirectANestedMountWithALink) {
  WriteFiles(high, {{"mark", ""}});
  Must(MakeFolders(low));
  fs::create_symlink("/tmp", low / "way");
  Must(harness.TryRun({.mounts = {Mount::Layered({low}, scratch.path() / "changes", "/tree"),
                                  Mount::ReadOnly(high, "/tree/way/point")},
                       .steps = {harness.Shell("realpath /tree/way/point/*; ls /tmp")}},
                      scratch));
  EXPECT_EQ(harness.output, "/tree/way/point/mark\n");
}

INSTANTIATE_TEST_SUITE_P(, Layers, ::testing::Bool(),
                         [](const auto& test) { return test.param ? "Overlaid" : "Copied"; });

}  // namespace
}  // namespace faultline::testing
