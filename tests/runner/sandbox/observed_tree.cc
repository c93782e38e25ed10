#include "tests/runner/sandbox/observed_tree.h"

#include <utility>

#include "absl/strings/str_join.h"

namespace faultline::testing {
namespace {

// Returns a wrapper that runs bubblewrap under a seccomp filter. The filter refuses seccomp(2) with
// any of `refused_flags`, and the ioctls that Linux 5.10 lacks.
std::string OlderHost(int refused_flags) {
  return fmt::format(R"(exec python3 -Sc '
import ctypes, os, struct, sys
LOAD, IF_EQUAL, IF_SET, RETURN = 0x20, 0x15, 0x45, 0x06
ALLOW, EINVAL = 0x7fff0000, 0x50016
SECCOMP, IOCTL, PIDFD_GET_INFO, NOTIF_SET_FLAGS = 317, 16, 0xc040ff0b, 0x40082104
code = [(LOAD, 0, 0, 0), (IF_EQUAL, 0, 2, SECCOMP), (LOAD, 0, 0, 24), (IF_SET, 4, 5, {}),
        (IF_EQUAL, 0, 4, IOCTL), (LOAD, 0, 0, 24), (IF_EQUAL, 1, 0, PIDFD_GET_INFO),
        (IF_EQUAL, 0, 1, NOTIF_SET_FLAGS), (RETURN, 0, 0, EINVAL), (RETURN, 0, 0, ALLOW)]
packed = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *line) for line in code))
prctl = ctypes.CDLL(None).prctl
assert prctl(38, 1, 0, 0, 0) == 0  # PR_SET_NO_NEW_PRIVS
assert prctl(22, 2, struct.pack("HP", len(code), ctypes.addressof(packed))) == 0  # PR_SET_SECCOMP
os.execvp("bwrap", ["bwrap"] + sys.argv[1:])' "$@")",
                     refused_flags);
}

std::string WrapperFor(ObservedTree::Host host) {
  constexpr int kNewListener = 1 << 3;
  constexpr int kWaitKillable = 1 << 5;
  if (host == ObservedTree::Host::kThis) return "";
  return OlderHost(host == ObservedTree::Host::kLinux510 ? kWaitKillable : kNewListener);
}

std::string EndOf(const runner::TracedProgram& program) {
  switch (program.end) {
    case runner::TracedProgram::End::kExited:
      return fmt::format("exited {}", program.code);
    case runner::TracedProgram::End::kSignalled:
      return fmt::format("signalled {}", program.code);
    case runner::TracedProgram::End::kReplaced:
      return "replaced";
    case runner::TracedProgram::End::kUnknown:
      break;
  }
  return "unknown";
}

}  // namespace

ObservedTree::ObservedTree(Host host) : harness(runner::CgroupUse::kIfAvailable, WrapperFor(host)) {
  Must(MakeFolders(root()));
}

void ObservedTree::Write(const fs::path& path, std::string_view content, mode_t mode) {
  Must(MakeFolders((root() / path).parent_path()));
  Must(WriteFile(root() / path, content, mode));
}

void ObservedTree::Compile(const std::string& name, std::string_view source,
                           const std::vector<std::string>& flags) {
  Write(name + ".c", source);
  const std::string command = fmt::format("gcc {0}.c -o {0} {1}", name, absl::StrJoin(flags, " "));
  harness.Output("cd /tree && " + command, {Mount::Writable(root(), "/tree")});
}

SandboxResult ObservedTree::Run(std::vector<Step> steps) {
  for (Step& step : steps) step.directory = "/tree";
  return harness.Run({.mounts = {Mount::Writable(root(), "/tree")},
                      .steps = std::move(steps),
                      .observed_folder = "/tree"});
}

SandboxResult ObservedTree::Shell(const std::string& script) {
  return Run({harness.Shell(script)});
}

SandboxResult ObservedTree::Python(const std::string& program) {
  Step step = harness.Python(program);
  // -I keeps the working directory off Python's module path.
  step.argv[1] = "-ISc";
  return Run({std::move(step)});
}

std::vector<std::string> Summary(const runner::Trace& trace) {
  std::vector<std::string> lines;
  for (const runner::TracedProgram& program : trace.programs) {
    std::string line = program.path.filename();
    if (program.parent) line += " < " + trace.programs.at(*program.parent).path.filename().string();
    lines.push_back(line + " " + EndOf(program));
  }
  return lines;
}

}  // namespace faultline::testing
