#include <netinet/in.h>
#include <sys/socket.h>

#include "common/text.h"
#include "tests/runner/sandbox/bench.h"
#include "tests/support/git_repo.h"

namespace faultline::testing {
namespace {

TEST(Isolation, TheEnvironmentIsExactlyWhatWasGiven) {
  Bench bench;
  Step step = bench.Shell("");
  step.argv = {"env"};
  step.env["TEXT"] = "two words\xff";
  bench.TerminationOf(step);
  EXPECT_EQ(bench.output, "PATH=/usr/bin\nTEXT=two words\xff\n");
}

TEST(Isolation, ThereIsOneOrdinaryUserWithNoCapabilities) {
  Bench bench;
  EXPECT_EQ(bench.Output("id -un; id -u; uname -n; getent hosts localhost | tr -s ' '"),
            "faultline\n1000\nfaultline\n127.0.0.1 localhost faultline\n");
  EXPECT_EQ(bench.Output("grep -E '^(CapEff|CapBnd|NoNewPrivs|Seccomp):' /proc/self/status"),
            "CapEff:\t0000000000000000\nCapBnd:\t0000000000000000\nNoNewPrivs:\t1\nSeccomp:\t2\n");
}

TEST(Isolation, EveryNamespaceIsItsOwn) {
  Bench bench;
  for (const std::string name : {"user", "mnt", "pid", "ipc", "uts", "net"}) {
    const std::string path = "/proc/self/ns/" + name;
    EXPECT_NE(Trim(bench.Output("readlink " + path)), fs::read_symlink(path).native());
  }
}

TEST(Isolation, OnlyWhatIsMountedCanBeSeen) {
  Bench bench;
  EXPECT_EQ(bench.Output("ls -A /etc /tmp | xargs"),
            "/etc: gitconfig group hosts nsswitch.conf passwd /tmp:\n");
  EXPECT_EQ(bench.Output("cd /proc; echo [0-9]*"), "1 2\n");
  EXPECT_EQ(bench.Output("ls /proc/$$/fd"), "0\n1\n2\n");
}

TEST(Isolation, OnlyScratchSpaceIsWritableAndItStartsEmpty) {
  Bench bench;
  const TempFolder shown = Scratch();
  const std::string script =
      "for place in / /etc /dev /shown /tmp /var/tmp /dev/shm; do"
      "  if mkdir $place/mark 2>/dev/null; then echo $place; fi; "
      "done";
  for (int run = 0; run < 2; ++run) {
    EXPECT_EQ(bench.Output(script, {Mount::ReadOnly(shown.path(), "/shown")}),
              "/tmp\n/var/tmp\n/dev/shm\n");
  }
}

TEST(Isolation, TheKernelsSettingsAreNotWritableEvenForRoot) {
  Bench bench;
  EXPECT_EQ(bench.Output("find /proc/sys/kernel/core_pattern /proc/sys/vm -writable"), "");
}

TEST(Isolation, TheHostsLoopbackIsReachedOnlyWhenTheNetworkIsShared) {
  const Fd server(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_in address = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  ASSERT_EQ(bind(server.get(), reinterpret_cast<sockaddr*>(&address), size), 0);
  ASSERT_EQ(listen(server.get(), 1), 0);
  getsockname(server.get(), reinterpret_cast<sockaddr*>(&address), &size);

  Bench bench;
  const Step connect = bench.Python(
      fmt::format("import socket; print(socket.socket().connect_ex(('127.0.0.1', {})) == 0)",
                  ntohs(address.sin_port)));
  bench.Run({.steps = {connect}});
  EXPECT_EQ(bench.output, "False\n");
  bench.Run({.steps = {connect}, .dangerously_share_the_network = true});
  EXPECT_EQ(bench.output, "True\n");
}

TEST(Isolation, TheFilterRefusesNewNamespacesAndUncommonSockets) {
  Bench bench;
  EXPECT_THAT(bench.Output("! unshare --user true"), HasSubstr("Operation not permitted"));
  bench.TerminationOf(
      bench.Python("import socket; socket.socket(socket.AF_PACKET, socket.SOCK_RAW)"));
  EXPECT_THAT(bench.output, HasSubstr("Address family not supported"));
}

TEST(Isolation, ACommandCannotReachTheShimOrItsReport) {
  Bench bench;
  const Termination termination = bench.TerminationOf(bench.Shell(
      "kill -KILL 1; kill -STOP 1; readlink /proc/1/fd/3 || head -c1 /proc/1/environ || "
      "prlimit --pid 1 --nofile=0 || exit 7"));
  EXPECT_EQ(termination.kind, Termination::Kind::kExited);
  EXPECT_EQ(termination.code, 7) << bench.output;
}

// With overlays, and with a bubblewrap that is too old for them.
class Layers : public ::testing::TestWithParam<bool> {
 protected:
  static constexpr const char* kOldBubblewrap =
      R"(case "$*" in *--overlay-src*) echo 'bwrap: Unknown option' >&2; exit 1;; esac
         exec bwrap "$@")";

  Bench bench{runner::CgroupUse::kIfAvailable, GetParam() ? "" : kOldBubblewrap};
  const fs::path low = bench.folder.path() / "low, with: marks";
  const fs::path high = bench.folder.path() / "high";
  runner::Scratch scratch = Must(bench.sandbox->NewScratch());
};

TEST_P(Layers, AreMergedAndNeverChanged) {
  if (!GetParam()) {
    ASSERT_FALSE(bench.sandbox->has_overlays());
  }
  WriteFiles(low, {{"both", "low\n"}, {"folder/low", "low\n"}, {"gone", ""}});
  WriteFiles(high, {{"both", "high\n"}, {"folder/high", "high\n"}});
  Must(WriteFile(high / "tool", "#!/bin/sh\necho ran\n", 0755));
  fs::create_symlink("tool", high / "link");

  const Step step =
      bench.Shell("cd /tree; cat both folder/*; ./link; rm gone; echo new > both; cat both");
  Must(bench.TryRun({.mounts = {Mount::Layered({low, high}, scratch.path() / "changes", "/tree")},
                     .steps = {step}},
                    scratch));
  EXPECT_EQ(bench.output, "high\nhigh\nlow\nran\nnew\n");
  EXPECT_EQ(Must(ReadFile(high / "both")), "high\n");
  EXPECT_TRUE(Exists(low / "gone"));
  EXPECT_EQ(Must(ReadFile(scratch.path() / "changes/both")), "new\n");
}

TEST_P(Layers, DoNotDecideWhereAMountBeneathThemGoes) {
  WriteFiles(high, {{"mark", ""}});
  Must(MakeFolders(low));
  fs::create_symlink("/tmp", low / "way");
  Must(bench.TryRun({.mounts = {Mount::Layered({low}, scratch.path() / "changes", "/tree"),
                                Mount::ReadOnly(high, "/tree/way/point")},
                     .steps = {bench.Shell("realpath /tree/way/point/*; ls /tmp")}},
                    scratch));
  EXPECT_EQ(bench.output, "/tree/way/point/mark\n");
}

INSTANTIATE_TEST_SUITE_P(, Layers, ::testing::Bool(),
                         [](const auto& test) { return test.param ? "Overlaid" : "Copied"; });

}  // namespace
}  // namespace faultline::testing
