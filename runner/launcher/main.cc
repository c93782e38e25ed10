// The launcher wraps a test tool inside the sandbox. It asks the runner how to run the program,
// runs it that way, and exits with the program's status.
//
// The launcher is started in one of two ways. A library that is preloaded into each program
// (preload/preload.cc) runs it as `launcher PROGRAM ARGV0 ARGS...`. Or it is run as `NAME ARGS...`
// through a symlink on PATH, and then wraps the real program NAME that comes later on PATH.

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "runner/launcher/paths.h"
#include "runner/launcher/processes.h"
#include "runner/launcher/protocol.h"

namespace faultline::launcher {
namespace {

// The shell's exit code for a program that cannot be executed. It never counts as a test failure.
constexpr int kCannotExecute = 126;
constexpr std::array kForwardedSignals = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};

void CheckOrExit(bool done, const char* action) {
  if (done) return;
  dprintf(STDERR_FILENO, "faultline: cannot %s: %s\n", action, std::strerror(errno));
  _exit(kCannotExecute);
}

bool WriteAll(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(fd, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
      continue;
    }
    // The program may have made a shared descriptor non-blocking.
    pollfd writable = {fd, POLLOUT};
    if (errno != EAGAIN || poll(&writable, 1, -1) < 0) return false;
  }
  return true;
}

// Creates a file and its missing parent folders. The path must be beneath kExchange, the folder
// that the sandbox shares with the runner.
void CreateFile(const std::string& path, std::string_view content = "") {
  for (std::size_t slash = path.find('/', sizeof kExchange); slash != std::string::npos;
       slash = path.find('/', slash + 1)) {
    mkdir(path.substr(0, slash).c_str(), 0755);
  }
  const int fd = open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0755);
  CheckOrExit(fd >= 0 && WriteAll(fd, content), "write a test tool's files");
  close(fd);
}

std::vector<char*> CStrings(const std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  std::ranges::transform(strings, pointers.begin(),
                         [](const std::string& text) { return const_cast<char*>(text.c_str()); });
  return pointers;
}

void Execute(const std::string& program, const std::vector<std::string>& argv,
             const std::vector<std::string>& env) {
  execve(program.c_str(), CStrings(argv).data(), CStrings(env).data());
  CheckOrExit(false, "execute a program");
}

// Stops the preloaded library from intercepting the next exec of this process.
void MarkAsResumed() {
  CreateFile(EntryFor(kResumedFolder, getpid()).c_str());
}

std::string FindOnPath(const std::string& name) {
  const char* path = std::getenv("PATH");
  for (std::string_view rest = path == nullptr ? "" : path; !rest.empty();) {
    const std::string folder(rest.substr(0, rest.find(':')));
    rest.remove_prefix(std::min(rest.size(), folder.size() + 1));
    std::string program = folder + '/' += name;
    if (folder != kLinksFolder && CanAccess(program.c_str(), X_OK)) return program;
  }
  dprintf(STDERR_FILENO, "sh: %s: not found\n", name.c_str());
  // This is the shell's exit code for a program that was not found.
  _exit(kCannotExecute + 1);
}

int Connect() {
  const int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  sockaddr_un address = {.sun_family = AF_UNIX};
  std::ranges::copy(kSocket, address.sun_path);
  CheckOrExit(connect(fd, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0,
              "connect to the runner");
  return fd;
}

// Sends the request, and with it an open descriptor of the program's file for the runner to read.
void SendRequest(int runner, const Request& request) {
  std::string message = Frame(Header::Kind::kRequest, Encode(request));
  const int program = open(request.program.c_str(), O_RDONLY | O_CLOEXEC);
  CheckOrExit(program >= 0, "read a program");

  iovec data = {.iov_base = message.data(), .iov_len = sizeof(Header)};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  const msghdr first = {.msg_iov = &data,
                        .msg_iovlen = 1,
                        .msg_control = control.data(),
                        .msg_controllen = control.size()};
  cmsghdr* attached = CMSG_FIRSTHDR(&first);
  *attached = {
      .cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
  std::memcpy(CMSG_DATA(attached), &program, sizeof program);
  CheckOrExit(sendmsg(runner, &first, MSG_NOSIGNAL) == sizeof(Header) &&
                  WriteAll(runner, std::string_view(message).substr(sizeof(Header))),
              "send a request to the runner");
  close(program);
}

Reply ReceiveReply(int runner) {
  Header header{};
  CheckOrExit(recv(runner, &header, sizeof header, MSG_WAITALL) == sizeof header,
              "read the runner's reply");
  std::string body(header.size, '\0');
  CheckOrExit(recv(runner, body.data(), body.size(), MSG_WAITALL) == std::ssize(body),
              "read the runner's reply");
  return DecodeReply(body).value_or(Reply());
}

bool IsSameFile(int one, int other) {
  struct stat left{};
  struct stat right{};
  return fstat(one, &left) == 0 && fstat(other, &right) == 0 && left.st_dev == right.st_dev &&
         left.st_ino == right.st_ino;
}

// Copies the program's standard output or error both to `target` and to the runner.
struct Relay {
  explicit Relay(int target_fd) : target(target_fd) {
    std::array<int, 2> ends{};
    CheckOrExit(pipe2(ends.data(), O_CLOEXEC) == 0, "create a pipe");
    read_end = ends[0];
    write_end = ends[1];
    fcntl(read_end, F_SETFL, O_NONBLOCK);
  }

  // Returns false if there was nothing to copy.
  bool Copy(int runner) {
    std::array<char, 1 << 16> buffer;
    const ssize_t size = read(read_end, buffer.data(), buffer.size());
    const std::string_view bytes(buffer.data(), std::max<ssize_t>(size, 0));
    if (size > 0) WriteAll(runner, Frame(Header::Kind::kOutput, bytes));
    // If `target` is closed, close the pipe too, so that the program gets EPIPE.
    if (size == 0 || !WriteAll(target, bytes)) {
      close(read_end);
      read_end = -1;
    }
    return size > 0;
  }

  int target;
  int read_end = -1;
  int write_end = -1;
};

// Runs a program as a child, forwards signals to it, and sends its wait status to the runner. If
// `capture` is true, it also sends the program's output.
class Supervisor {
 public:
  Supervisor(int runner, bool capture) : runner_(runner) {
    if (capture) {
      // If both streams go to the same file, a single pipe preserves their order.
      if (!IsSameFile(STDOUT_FILENO, STDERR_FILENO)) relays_.emplace_back(STDERR_FILENO);
      relays_.emplace_back(STDOUT_FILENO);
    }
    sigset_t handled;
    sigemptyset(&handled);
    sigaddset(&handled, SIGCHLD);
    sigaddset(&handled, SIGPIPE);
    for (const int signal : kForwardedSignals) sigaddset(&handled, signal);
    sigprocmask(SIG_BLOCK, &handled, &inherited_mask_);
    // If SIGCHLD were ignored, the child's wait status would be lost.
    std::signal(SIGCHLD, SIG_DFL);
    signals_ = signalfd(-1, &handled, SFD_CLOEXEC | SFD_NONBLOCK);
    CheckOrExit(signals_ >= 0, "watch signals");
  }

  // Runs the program to its end, and returns its wait status.
  int Run(const std::string& program, const Reply& reply) {
    const pid_t child = fork();
    CheckOrExit(child >= 0, "fork");
    if (child == 0) {
      PrepareChild();
      Execute(program, reply.argv, reply.env);
    }
    close(STDIN_FILENO);
    for (const Relay& relay : relays_) close(relay.write_end);

    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) Wait(child);
    for (Relay& relay : relays_) {
      while (relay.Copy(runner_)) continue;
    }
    const std::string_view bytes(reinterpret_cast<const char*>(&status), sizeof status);
    WriteAll(runner_, Frame(Header::Kind::kWaitStatus, bytes));
    return status;
  }

 private:
  void PrepareChild() const {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigprocmask(SIG_SETMASK, &inherited_mask_, nullptr);
    if (!relays_.empty()) {
      dup2(relays_.front().write_end, STDERR_FILENO);
      dup2(relays_.back().write_end, STDOUT_FILENO);
    }
    MarkAsResumed();
  }

  void Wait(pid_t child) {
    std::vector<pollfd> events = {{signals_, POLLIN}};
    for (const Relay& relay : relays_) events.push_back({relay.read_end, POLLIN});
    poll(events.data(), events.size(), -1);
    for (Relay& relay : relays_) relay.Copy(runner_);

    signalfd_siginfo received{};
    while (read(signals_, &received, sizeof received) > 0) {
      const int signal = static_cast<int>(received.ssi_signo);
      if (std::ranges::count(kForwardedSignals, signal) > 0) kill(child, signal);
    }
  }

  int runner_;
  std::vector<Relay> relays_;
  sigset_t inherited_mask_{};
  int signals_ = -1;
};

[[noreturn]] void ExitWithStatus(int wait_status) {
  if (WIFSIGNALED(wait_status)) {
    sigset_t fatal;
    sigemptyset(&fatal);
    sigaddset(&fatal, WTERMSIG(wait_status));
    std::signal(WTERMSIG(wait_status), SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &fatal, nullptr);
    raise(WTERMSIG(wait_status));
  }
  _exit(WEXITSTATUS(wait_status));
}

[[noreturn]] void Supervise(int runner, const std::string& program, const Reply& reply) {
  mkdir(reply.folder.c_str(), 0755);
  for (std::size_t index = 0; index + 1 < reply.files.size(); index += 2) {
    CreateFile(reply.folder + '/' + reply.files[index], reply.files[index + 1]);
  }
  const bool is_tool = reply.action == Reply::Action::kSuperviseTool;
  // While this file exists, the programs that this process's descendants start are not intercepted,
  // since they are part of a test. If the program is an interpreter, Faultline's plugin inside it
  // creates the file, and only once it detects a test tool.
  const PathBuffer exemption = EntryFor(kExemptFolder, getpid());
  if (is_tool) CreateFile(exemption.c_str());
  const int status = Supervisor(runner, is_tool).Run(program, reply);
  unlink(exemption.c_str());
  ExitWithStatus(status);
}

void Main(std::vector<std::string> argv) {
  Request request;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    request.env.emplace_back(*variable);
  }
  std::array<char, PATH_MAX> directory{};
  if (getcwd(directory.data(), directory.size()) != nullptr) request.directory = directory.data();

  const bool through_link = argv.front() != kLauncher;
  if (through_link) {
    request.program = FindOnPath(argv.front().substr(argv.front().rfind('/') + 1));
    request.argv = std::move(argv);
    // A program that a running test starts is not intercepted (see Supervise).
    if (IsExempt()) Execute(request.program, request.argv, request.env);
  } else {
    CheckOrExit(argv.size() > 2, "run without a program");
    request.program = argv[1];
    request.argv.assign(argv.begin() + 2, argv.end());
  }

  const int runner = Connect();
  SendRequest(runner, request);
  const Reply reply = ReceiveReply(runner);
  // Supervise does not return. kResume means that the program is to run unchanged.
  if (reply.action != Reply::Action::kResume) Supervise(runner, request.program, reply);
  if (!through_link) MarkAsResumed();
  Execute(request.program, request.argv, request.env);
}

}  // namespace
}  // namespace faultline::launcher

int main(int argc, char** argv) {
  faultline::launcher::Main({argv, argv + argc});
}
