// Tests that observing a step does not change its behaviour.

#include <string_view>

#include "gmock/gmock.h"
#include "tests/runner/sandbox/observed_tree.h"

namespace faultline::testing {
namespace {

using ::testing::HasSubstr;

void ExpectSuccess(const ObservedTree& tree, const SandboxResult& result) {
  EXPECT_EQ(result.termination.kind, Termination::Kind::kExited) << tree.harness.output;
  EXPECT_EQ(result.termination.code, 0) << tree.harness.output;
  EXPECT_TRUE(result.trace.complete);
}

// This program makes system calls while it receives signals whose handler lacks SA_RESTART. It does
// so in its main thread, in a second thread and in a forked child.
constexpr std::string_view kInterruptedProgram = R"(
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
static volatile int signals;
static void count(int number) { ++signals; }
static void* call(void* unused) {
  struct stat status;
  while (signals < 300) {
    if (stat("/tree", &status) != 0 || close(open("/tree", O_RDONLY)) != 0) exit(1);
  }
  return NULL;
}
int main(void) {
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = count}, NULL);
  const pid_t child = fork();
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 500}, {0, 500}}, NULL);
  pthread_t thread;
  pthread_create(&thread, NULL, call, NULL);
  call(NULL);
  int status = 0;
  while (child != 0 && wait(&status) != child) continue;
  return status != 0;
})";

TEST(ObservedStep, HasNoCallInterruptedBySignals) {
  for (const auto host : {ObservedTree::Host::kThis, ObservedTree::Host::kLinux510}) {
    ObservedTree tree(host);
    tree.Compile("interrupted", kInterruptedProgram);
    ExpectSuccess(tree, tree.Shell("./interrupted"));
  }
}

TEST(ObservedStep, FindsFilesInAShellWhoseChildrenEnd) {
  ObservedTree tree;
  ExpectSuccess(tree, tree.Shell(R"(
    for round in $(seq 200); do
      true &
      for probe in 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16; do [ -d /tree ] || exit 1; done
    done)"));
}

TEST(ObservedStep, IsStillInterruptedInCallsThatWait) {
  ObservedTree tree;
  ExpectSuccess(tree, tree.Python(R"(
import os, signal
def interrupt(*_): raise InterruptedError
signal.signal(signal.SIGALRM, interrupt)
os.mkfifo("fifo")
for wait in lambda: open("fifo"), lambda: os.read(os.pipe()[0], 1):
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.05)
        wait()
        os._exit(1)
    except InterruptedError: pass)"));
}

TEST(ObservedStep, IsNotWokenBySignalsThatItIgnores) {
  ObservedTree tree;
  tree.Compile("waiting", R"(
#include <signal.h>
#include <sys/epoll.h>
#include <unistd.h>
static void handle(int number) {}
int main(void) {
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = handle}, NULL);
  if (fork() == 0) return usleep(20000);
  return epoll_wait(epoll_create1(0), &(struct epoll_event){}, 1, 200);
})");
  ExpectSuccess(tree, tree.Shell("./waiting"));
}

TEST(ObservedStep, CanStopAndContinueAShell) {
  ObservedTree tree;
  ExpectSuccess(tree, tree.Python(R"(
import os, signal
shell = os.posix_spawn("/bin/sh", ["sh", "-c", "kill -STOP $$; exit 9"], {})
assert os.WIFSTOPPED(os.waitpid(shell, os.WUNTRACED)[1])
assert os.waitpid(shell, os.WNOHANG) == (0, 0)
os.kill(shell, signal.SIGCONT)
assert os.WEXITSTATUS(os.waitpid(shell, 0)[1]) == 9)"));
}

TEST(ObservedStep, CanUseADebugger) {
  ObservedTree tree;
  tree.Compile("program", "int answer = 42; int main(void) { return 0; }", {"-g"});
  ExpectSuccess(tree, tree.Shell("gdb -nx -batch -ex 'break main' -ex run -ex 'print answer' "
                                 "-ex continue ./program"));
  EXPECT_THAT(tree.harness.output, HasSubstr("$1 = 42"));
  EXPECT_THAT(tree.harness.output, HasSubstr("exited normally"));
}

TEST(ObservedStep, CanUseStrace) {
  ObservedTree tree;
  tree.Write("data", "");
  const SandboxResult result = tree.Shell("strace -f -e trace=openat sh -c 'cat data; true'");
  ExpectSuccess(tree, result);
  EXPECT_THAT(tree.harness.output, HasSubstr("\"data\", O_RDONLY) = 3"));
  EXPECT_TRUE(result.trace.read.contains("data"));
}

// The handler makes the shim trace the program, so the shim must detach before the program can be
// traced.
TEST(ObservedStep, CanTraceAProcessThatHandlesSignals) {
  ObservedTree tree;
  tree.Compile("tracing", R"(
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>
static void handle(int number) {}
int main(void) {
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = handle}, NULL);
  if (fork() == 0) return ptrace(PTRACE_TRACEME, 0, 0, 0) != 0;
  int status = 0;
  wait(&status);
  const pid_t child = fork();
  if (child == 0) pause();
  return status != 0 || ptrace(PTRACE_ATTACH, child, 0, 0) != 0;
})");
  ExpectSuccess(tree, tree.Shell("./tracing"));
}

TEST(ObservedStep, CanUseSanitizers) {
  ObservedTree tree;
  tree.Compile("leak", R"(
#include <signal.h>
#include <stdlib.h>
static void handle(int number) {}
int main(int argc, char** argv) {
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = handle}, NULL);
  for (int block = 1; block < argc; ++block) malloc(10);
  return 0;
})",
               {"-fsanitize=address", "-w"});
  ExpectSuccess(tree, tree.Shell("./leak && ! ./leak a b c d"));
  EXPECT_THAT(tree.harness.output, HasSubstr("LeakSanitizer: detected memory leaks"));
}

TEST(ObservedStep, CanInstallItsOwnSeccompFilter) {
  ObservedTree tree;
  tree.Compile("filtered", R"(
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>
int main(void) {
  struct sock_filter code[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
                               BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_openat, 0, 1),
                               BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | EDOM),
                               BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)};
  if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, code}) != 0) return 1;
  return open("/tree", O_RDONLY) != -1 || errno != EDOM || access("/tree", R_OK) != 0;
})");
  ExpectSuccess(tree, tree.Shell("./filtered"));
}

}  // namespace
}  // namespace faultline::testing
