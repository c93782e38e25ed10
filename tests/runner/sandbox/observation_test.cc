// Tests the content of an observed step's trace.

#include <csignal>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "runner/trace/trace_codec.h"
#include "tests/runner/sandbox/observed_tree.h"

namespace faultline::testing {
namespace {

using runner::Trace;
using runner::TracedProgram;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::IsSupersetOf;
using ::testing::Not;
using ::testing::UnorderedElementsAre;

TEST(Observation, IsOffUnlessAFolderIsGiven) {
  SandboxHarness harness;
  const Trace trace = harness.Run({.steps = {harness.Shell("/bin/true")}}).trace;
  EXPECT_FALSE(trace.complete);
  EXPECT_THAT(trace.programs, IsEmpty());
}

TEST(Observation, RecordsEachProgramWithItsParentAndEnd) {
  ObservedTree tree;
  tree.Write("sub/run", "#!/bin/sh\nexit 7\n", 0755);
  const Trace trace = tree.Shell("(cd sub; ./run 'a b' ''; true); exec env false").trace;

  EXPECT_TRUE(trace.complete);
  EXPECT_THAT(Summary(trace), ElementsAre("sh replaced", "run < sh exited 7", "env < sh replaced",
                                          "false < env exited 1"));
  const TracedProgram& script = trace.programs.at(1);
  EXPECT_EQ(script.path, "/tree/sub/run");
  EXPECT_THAT(script.argv, ElementsAre("./run", "a b", ""));
  EXPECT_EQ(script.directory, "/tree/sub");
  EXPECT_EQ(trace.programs.at(3).pid, trace.programs.at(0).pid);
  EXPECT_THAT(trace.read, Contains("sub/run"));
}

TEST(Observation, ObservesOnlyTheLastStep) {
  ObservedTree tree;
  tree.Write("early", "");
  const Trace trace =
      tree.Run({tree.harness.Shell("cat /tree/early"), tree.harness.Shell("exit 3")}).trace;
  EXPECT_THAT(Summary(trace), ElementsAre("sh exited 3"));
  EXPECT_THAT(trace.read, Not(Contains("early")));
}

TEST(Observation, LeavesOutExecsThatFail) {
  ObservedTree tree;
  tree.Write("not-executable", "#!/bin/sh\n");
  tree.Write("no-interpreter", "#!/tree/missing\n", 0755);
  tree.Write("no-format", "text\n", 0755);
  tree.Write("busy", Must(ReadFile("/bin/true")), 0755);
  const Trace trace = tree.Python(R"(
import os
writer = open("busy", "ab")
for name in "absent", "not-executable", "no-interpreter", "no-format", "busy":
    try: os.execv(name, [name])
    except OSError: pass
os.stat("/")
os._exit(4))")
                          .trace;
  EXPECT_THAT(Summary(trace), ElementsAre("python3 exited 4"));
  EXPECT_THAT(trace.sought, IsSupersetOf({"absent", "missing"}));
}

TEST(Observation, SeesExecsFromThreadsAndDescriptors) {
  ObservedTree tree;
  const Trace trace = tree.Python(R"(
import os, threading
program = os.memfd_create("copy")
os.write(program, open("/bin/false", "rb").read())
reopened = os.open(f"/proc/self/fd/{program}", os.O_RDONLY)
os.close(program)
threading.Thread(target=os.execve, args=(reopened, ["copy"], {})).start())")
                          .trace;
  EXPECT_THAT(Summary(trace),
              ElementsAre("python3 replaced", "memfd:copy (deleted) < python3 exited 1"));
}

constexpr std::string_view kStaticProgram = R"(
#include <fcntl.h>
#include <stdlib.h>
int main(int argc, char** argv) {
  open("data", O_RDONLY);
  if (argv[1][0] == 'a') abort();
  if (argv[1][0] == 's') *(volatile int*)0 = 0;
  return 5;
})";

TEST(Observation, SeesStaticProgramsAndTheSignalsThatEndThem) {
  ObservedTree tree;
  tree.Write("data", "");
  tree.Compile("static", kStaticProgram, {"-static"});
  const Trace trace = tree.Shell("./static abort; ./static segv; ./static exit; true").trace;
  EXPECT_THAT(trace.read, Contains("data"));
  ASSERT_EQ(trace.programs.size(), 4);
  EXPECT_EQ(Summary(trace)[1], "static < sh signalled 6");
  // Before Linux 6.15 the kernel may not name this signal.
  EXPECT_THAT(Summary(trace)[2],
              ::testing::AnyOf("static < sh signalled 11", "static < sh signalled 0"));
  EXPECT_EQ(Summary(trace)[3], "static < sh exited 5");
}

TEST(Observation, RecordsExitsOnAKernelWhosePidfdsKeepNoStatus) {
  ObservedTree tree(ObservedTree::Host::kLinux510);
  tree.Compile("static", kStaticProgram, {"-static"});
  const Trace trace = tree.Shell("./static abort; ./static segv; ./static exit; true").trace;
  EXPECT_TRUE(trace.complete);
  EXPECT_THAT(Summary(trace),
              ElementsAre("sh exited 0", "static < sh signalled 6",
                          ::testing::StartsWith("static < sh signalled"), "static < sh exited 5"));
}

TEST(Observation, KeepsWhatHappenedBeforeATimeout) {
  ObservedTree tree;
  tree.Write("data", "");
  Step step = tree.harness.Shell("cat data; sleep 1000; true");
  step.timeout = absl::Seconds(2);
  const SandboxResult result = tree.Run({step});
  EXPECT_EQ(result.termination.kind, Termination::Kind::kTimedOut);
  EXPECT_TRUE(result.trace.complete);
  EXPECT_THAT(Summary(result.trace),
              ElementsAre("sh unknown", "cat < sh exited 0", "sleep < sh unknown"));
  EXPECT_THAT(result.trace.read, Contains("data"));
}

TEST(Observation, DistinguishesReadListedAndMissingPaths) {
  ObservedTree tree;
  for (const char* path : {"opened", "a/stat", "a/access", "a/by-fd", "b/unread", "old/inner"}) {
    tree.Write(path, "");
  }
  const Trace trace = tree.Python(R"(
import os
open("/tree/opened").close()
os.stat("b/../a/./stat")
os.access("a//access", os.R_OK)
os.open("by-fd", os.O_RDONLY, dir_fd=os.open("a", os.O_PATH))
os.listdir("b")
os.path.exists("no/such/file")
os.path.exists("opened/child")
os.path.exists("/tree-beside/file")
open("written", "w").close()
os.rename("old", "new"))")
                          .trace;
  EXPECT_TRUE(trace.complete);
  EXPECT_THAT(trace.read, UnorderedElementsAre("opened", "a", "a/stat", "a/access", "a/by-fd", "b",
                                               "old", "old/inner"));
  EXPECT_THAT(trace.listed, UnorderedElementsAre("b", "old"));
  EXPECT_THAT(trace.sought, UnorderedElementsAre("no/such/file", "opened/child"));
}

TEST(Observation, FollowsLinksIntoAndWithinTheFolder) {
  ObservedTree tree;
  for (const char* path : {"real/one", "real/two", "real/three", "real/unread"}) {
    tree.Write(path, "");
  }
  const Trace trace = tree.Python(R"(
import os
for target, link in [("real", "alias"), ("/tree/real", "/tmp/in"), ("gone", "dangling"),
                     ("real/unread", "only-the-link"), ("loop", "loop")]:
    os.symlink(target, link)
for path in "alias/one", "/tmp/in/two", "/proc/self/cwd/real/three", "dangling", "loop":
    os.path.exists(path)
os.readlink("only-the-link"))")
                          .trace;
  EXPECT_THAT(trace.read, UnorderedElementsAre("alias", "real/one", "real/two", "real/three",
                                               "dangling", "loop", "only-the-link"));
  EXPECT_THAT(trace.sought, ElementsAre("gone"));
}

TEST(Observation, FollowsALinkThatReplacesWhatWasSeenBefore) {
  ObservedTree tree;
  tree.Write("data", "");
  const Trace trace =
      tree.Shell("test -e /usr/../tmp/in; ln -s /tree /tmp/in; test -e /usr/../tmp/in/data").trace;
  EXPECT_THAT(trace.read, Contains("data"));
}

TEST(Observation, IsIncompletePastItsLimit) {
  ObservedTree tree;
  const SandboxResult result = tree.Python(R"(
import os
for number in range(10000): os.path.exists(f"{number}" + "/name" * 750))");
  EXPECT_EQ(result.termination.code, 0);
  EXPECT_FALSE(result.trace.complete);
  EXPECT_LT(result.trace.sought.size(), 10000);
}

TEST(Observation, IsIncompleteIfAProcessHidesItsMemory) {
  ObservedTree tree;
  const SandboxResult result = tree.Python(R"(
import ctypes, os
ctypes.CDLL(None).prctl(4, 0)  # PR_SET_DUMPABLE
os.stat("/tree"))");
  EXPECT_EQ(result.termination.code, 0);
  EXPECT_FALSE(result.trace.complete);
}

TEST(Observation, IsIncompleteOnAHostThatCannotObserve) {
  ObservedTree tree(ObservedTree::Host::kWithoutNotifications);
  const SandboxResult result = tree.Shell("ls /tree; exit 3");
  EXPECT_EQ(result.termination.kind, Termination::Kind::kExited);
  EXPECT_EQ(result.termination.code, 3);
  EXPECT_FALSE(result.trace.complete);
}

TEST(Observation, StillSaysWhyAStepDidNotStart) {
  ObservedTree tree;
  const SandboxResult result = tree.Run({{.argv = {"/tree/missing"}}});
  EXPECT_EQ(result.termination.detail, "/tree/missing was not found in the sandbox");
  EXPECT_THAT(result.trace.sought, ElementsAre("missing"));
}

TEST(TraceCodec, RestoresATraceAndRefusesAnyPartOfOne) {
  const Trace trace = {.complete = true,
                       .programs = {{.pid = 2, .path = "/bin/sh", .argv = {"sh", ""}},
                                    {.pid = 3,
                                     .parent = 0,
                                     .path = "/t\xff",
                                     .directory = "/tree",
                                     .end = TracedProgram::End::kSignalled,
                                     .code = SIGABRT}},
                       .read = {"a", "b"},
                       .listed = {"."},
                       .sought = {"c"}};
  const std::string bytes = runner::EncodeTrace(trace);
  EXPECT_EQ(runner::DecodeTrace(bytes), trace);
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_EQ(runner::DecodeTrace(bytes.substr(0, size)), std::nullopt) << size;
  }
}

}  // namespace
}  // namespace faultline::testing
