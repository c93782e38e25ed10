// The library that a sandbox lists in /etc/ld.so.preload, or in LD_PRELOAD for musl. When a program
// that may be a test tool starts, the library replaces it with the launcher, a wrapper that asks
// the runner how to run the program.
//
// Variables such as NODE_OPTIONS would be simpler, but Makefiles and scripts overwrite them.

#include <alloca.h>
#include <gnu/libc-version.h>
#include <linux/limits.h>

#include <cerrno>
#include <climits>

#include "runner/launcher/paths.h"
#include "runner/launcher/processes.h"

// These symbols are weak because a program may not link libc.
#pragma weak syscall
#pragma weak __errno_location
#pragma weak environ
#pragma weak gnu_get_libc_version

namespace faultline::launcher {
namespace {

// Returns true if the program is a known test tool: kProgramsFolder has an entry for it. An entry's
// name is the leading letters of the program's name, so "/usr/bin/tool3.11" is listed as "tool".
bool IsListed(const char* program) {
  const char* name = program;
  while (const char* rest = After(name, "/")) name = rest;
  PathBuffer entry = PathBuffer(kProgramsFolder).Add("/");
  const char* letter = name;
  for (; *letter >= 'a' && *letter <= 'z'; ++letter) entry.AddCharacter(*letter);
  return letter != name && CanAccess(entry.c_str(), F_OK);
}

// Besides the known tools, any program that the project built may be a test tool. The sandbox
// mounts the system's programs read-only, so a writable program must belong to the project.
bool MayBeTestTool(const char* program) {
  return IsListed(program) || CanAccess(program, W_OK);
}

// Returns true under a debugger or Valgrind, which would lose the program on another exec.
bool IsBeingDebugged(char** env) {
  for (; *env != nullptr; ++env) {
    if (After(*env, "/vgpreload_core-") != nullptr) return true;
  }
  return StatusNumber(syscall(SYS_getpid), "\nTracerPid:\t") != 0;
}

// Returns true if the launcher has just executed this program, which must then not be intercepted
// again. The launcher signals this with a file named after the PID, which this function removes.
bool ComesFromLauncher() {
  const PathBuffer entry = EntryFor(kResumedFolder, syscall(SYS_getpid));
  return syscall(SYS_unlinkat, AT_FDCWD, entry.c_str(), 0) == 0;
}

// Executes the launcher. Returns only if the program should run unchanged.
void ExecLauncher(int argc, char** argv, char** env) {
  char program[PATH_MAX];
  const long size = syscall(SYS_readlinkat, AT_FDCWD, "/proc/self/exe", program, PATH_MAX - 1);
  if (size <= 0) return;
  program[size] = '\0';
  if (!MayBeTestTool(program) || ComesFromLauncher() || IsExempt() || IsBeingDebugged(env)) return;

  auto** words = static_cast<const char**>(alloca((argc + 3) * sizeof(char*)));
  words[0] = kLauncher;
  words[1] = program;
  for (int index = 0; index <= argc; ++index) words[index + 2] = argv[index];
  syscall(SYS_execve, kLauncher, words, env);
}

// Computes argc from the initial stack, which holds argc, argv, a null pointer and then `env`.
int CountArgumentsBefore(char** env) {
  int count = 0;
  while (reinterpret_cast<long>(env[-2 - count]) != count) ++count;
  return count;
}

// glibc passes main's arguments to constructors, but musl passes none.
[[gnu::constructor]] void OnProgramStart(int argc, char** argv, char** env) {
  if (&syscall == nullptr) return;
  if (&gnu_get_libc_version == nullptr) {
    env = environ;
    argc = CountArgumentsBefore(env);
    argv = env - 1 - argc;
  }
  ExecLauncher(argc, argv, env);
  errno = 0;
}

}  // namespace
}  // namespace faultline::launcher
