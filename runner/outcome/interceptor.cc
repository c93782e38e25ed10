#include "runner/outcome/interceptor.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/un.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <span>

#include "common/embedded_file.h"
#include "common/text.h"
#include "runner/ecosystems/toolsets.h"
#include "runner/launcher/paths.h"

extern "C" const faultline::EmbeddedFile kLauncherProgram, kPreloadLibrary;

namespace faultline::runner {
namespace {

using launcher::Header;

// Each connection may hold a parser for its tool's report and a partial message, so their number is
// limited.
constexpr std::size_t kMaxConnections = 128;
constexpr std::size_t kMaxReportBytes = std::size_t{128} << 20;
// A launcher (the wrapper around a test tool in the sandbox) reads its reply immediately, so only a
// misbehaving client reaches this timeout.
constexpr timeval kReplyTimeout = {.tv_sec = 20};

// Converts `inside`, a sandbox's path within the exchange folder (which it shares with the runner),
// to the same file's path on the host.
fs::path OnHost(const fs::path& exchange, const fs::path& inside) {
  return exchange / inside.lexically_relative(launcher::kExchange);
}

// Writes the launcher and the library that redirects test tools to it. Also writes an empty file
// named after each known test tool, which tells that library to intercept the tool.
absl::Status Install(const fs::path& exchange) {
  RETURN_IF_ERROR(WriteFile(OnHost(exchange, launcher::kLauncher), kLauncherProgram.bytes(), 0755));
  RETURN_IF_ERROR(WriteFile(OnHost(exchange, launcher::kPreload), kPreloadLibrary.bytes(), 0755));
  RETURN_IF_ERROR(MakeFolders(OnHost(exchange, launcher::kExemptFolder)));
  const fs::path programs = OnHost(exchange, launcher::kProgramsFolder);
  RETURN_IF_ERROR(MakeFolders(programs));
  for (const Toolset* toolset : Toolsets()) {
    for (const std::string_view name : toolset->programs) {
      RETURN_IF_ERROR(WriteFile(programs / name, ""));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<Fd> Listen(const fs::path& path) {
  // Bind through the folder's descriptor, since the full path may be too long for sun_path.
  ASSIGN_OR_RETURN(const Fd folder, Open(path.parent_path(), O_PATH | O_DIRECTORY));
  sockaddr_un address = {.sun_family = AF_UNIX};
  fmt::format_to(address.sun_path, "/proc/self/fd/{}/{}", folder.get(), path.filename().string());
  Fd listener(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  if (bind(listener.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
      listen(listener.get(), SOMAXCONN) != 0) {
    return SystemError("listen for test tools");
  }
  return listener;
}

// Returns true if the program should get a symlink to the launcher on PATH. A symlink for a program
// that is not installed would mislead scripts that check for it.
bool IsAvailable(const StaticProgram& program, std::string_view path, const TreeView& tree) {
  return tree.Nearest(program.project_file) ||
         std::ranges::any_of(Split(path, ':'), [&](std::string_view folder) {
           return folder.starts_with('/') && Exists(fs::path(folder) / program.name);
         });
}

// Returns true if the executable is not from the toolchain, which is mounted read-only.
bool BelongsToProject(const Fd& executable) {
  struct stat status{};
  struct statvfs mount{};
  return fstat(executable.get(), &status) == 0 && S_ISREG(status.st_mode) &&
         fstatvfs(executable.get(), &mount) == 0 && (mount.f_flag & ST_RDONLY) == 0;
}

std::optional<Termination> DecodeWaitStatus(std::string_view body) {
  int status = 0;
  if (body.size() != sizeof status) return std::nullopt;
  std::memcpy(&status, body.data(), sizeof status);
  return WIFSIGNALED(status) ? Termination{Termination::Kind::kSignalled, WTERMSIG(status)}
                             : Termination{Termination::Kind::kExited, WEXITSTATUS(status)};
}

}  // namespace

// The state of the connection to one launcher.
struct Interceptor::Connection {
  // Invalid once the connection is closed.
  Fd socket;
  // The bytes of an incomplete message.
  std::string received;
  Fd executable;
  int number = 0;
  std::unique_ptr<ToolSession> session;
};

absl::StatusOr<std::unique_ptr<Interceptor>> Interceptor::Create(ToolSession::Context context) {
  RETURN_IF_ERROR(Install(context.exchange));
  ASSIGN_OR_RETURN(Fd listener, Listen(OnHost(context.exchange, launcher::kSocket)));
  return std::make_unique<Interceptor>(std::move(context), std::move(listener));
}

Interceptor::Interceptor(ToolSession::Context context, Fd listener)
    : context_(std::move(context)),
      listener_(std::move(listener)),
      thread_([this](const std::stop_token& stop) { Serve(stop); }) {}

Interceptor::~Interceptor() = default;

absl::Status Interceptor::Prepare(SandboxSpec& spec) const {
  spec.mounts.push_back(Mount::File(fmt::format("{}\n", launcher::kPreload), "/etc/ld.so.preload"));
  // Each earlier step's script first creates a file named after its shell's PID. The descendants of
  // a process with such a file are not intercepted.
  for (Step& prelude : std::span(spec.steps).first(spec.steps.size() - 1)) {
    prelude.argv.back().insert(0, fmt::format(": > {}/$$; ", launcher::kExemptFolder));
  }
  return LinkStaticPrograms(spec.steps.back().argv, spec.steps.back().env);
}

absl::Status Interceptor::LinkStaticPrograms(std::vector<std::string>& argv,
                                             Environment& env) const {
  const fs::path links = OnHost(context_.exchange, launcher::kLinksFolder);
  std::string& path = env["PATH"];
  for (const Toolset* toolset : Toolsets()) {
    for (const StaticProgram& program : toolset->static_programs) {
      const std::string first = argv.front();
      // A program that is given by its path is not looked up on PATH, so start it through the
      // launcher directly.
      if (first.ends_with(fmt::format("/{}", program.name))) {
        argv.insert(argv.begin(), {launcher::kLauncher, first});
      }
      if (!IsAvailable(program, path, context_.tree)) continue;
      RETURN_IF_ERROR(MakeFolders(links));
      if (symlink(launcher::kLauncher, (links / program.name).c_str()) != 0) {
        return SystemError("link to the launcher");
      }
    }
  }
  if (Exists(links)) path = fmt::format("{}:{}", launcher::kLinksFolder, path);
  return absl::OkStatus();
}

absl::StatusOr<std::vector<TestProcess>> Interceptor::Finish() {
  thread_.request_stop();
  thread_.join();
  for (Connection& connection : connections_) {
    while (Receive(connection)) continue;
    EndSession(connection, std::nullopt);
  }
  RETURN_IF_ERROR(status_);
  std::vector<TestProcess> processes;
  processes.reserve(processes_.size());
  for (auto& [number, process] : processes_) processes.push_back(std::move(process));
  return processes;
}

void Interceptor::Serve(const std::stop_token& stop) {
  const StopFd stopped(stop);
  while (!stop.stop_requested()) {
    std::vector<pollfd> events = {{stopped.get(), POLLIN}, {listener_.get(), POLLIN}};
    for (const Connection& each : connections_) events.push_back({each.socket.get(), POLLIN});
    poll(events.data(), events.size(), -1);

    for (Connection& connection : connections_) Receive(connection);
    connections_.remove_if([](const Connection& each) { return !each.socket.valid(); });
    Accept();
  }
}

void Interceptor::Accept() {
  Fd socket(accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC));
  if (!socket.valid()) return;
  if (connections_.size() == kMaxConnections) {
    status_ = Error(absl::StatusCode::kOutOfRange,
                    "it ran more than the limit of {} interpreters and test tools at once",
                    kMaxConnections);
    return;
  }
  setsockopt(socket.get(), SOL_SOCKET, SO_SNDTIMEO, &kReplyTimeout, sizeof kReplyTimeout);
  connections_.push_back({.socket = std::move(socket)});
}

bool Interceptor::Receive(Connection& connection) {
  std::array<char, 1 << 16> buffer;
  iovec data = {.iov_base = buffer.data(), .iov_len = buffer.size()};
  // The buffer holds exactly one descriptor, so that the kernel closes any others.
  alignas(cmsghdr) std::array<char, CMSG_LEN(sizeof(int))> control{};
  msghdr message = {.msg_iov = &data,
                    .msg_iovlen = 1,
                    .msg_control = control.data(),
                    .msg_controllen = control.size()};
  const ssize_t size = recvmsg(connection.socket.get(), &message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
  if (size < 0 && errno == EAGAIN) return false;
  if (size <= 0) {
    EndSession(connection, std::nullopt);
    return false;
  }
  if (const cmsghdr* attached = CMSG_FIRSTHDR(&message)) {
    int fd = -1;
    std::memcpy(&fd, CMSG_DATA(attached), sizeof fd);
    connection.executable = Fd(fd);
  }

  std::string_view rest = connection.received.append(buffer.data(), size);
  for (Header header{}; rest.size() >= sizeof header && connection.socket.valid();) {
    std::memcpy(&header, rest.data(), sizeof header);
    if (header.size > launcher::kMaxMessageBytes) EndSession(connection, std::nullopt);
    if (rest.size() - sizeof header < header.size) break;
    Handle(connection, header.kind, rest.substr(sizeof header, header.size));
    rest.remove_prefix(sizeof header + header.size);
  }
  connection.received.erase(0, connection.received.size() - rest.size());
  return true;
}

void Interceptor::Handle(Connection& connection, Header::Kind kind, std::string_view body) {
  if (kind == Header::Kind::kOutput && connection.session) {
    return connection.session->AddOutput(body);
  }
  if (kind == Header::Kind::kRequest && !connection.session) {
    if (const auto request = launcher::DecodeRequest(body)) return Answer(connection, *request);
  }
  EndSession(connection, kind == Header::Kind::kWaitStatus ? DecodeWaitStatus(body) : std::nullopt);
}

void Interceptor::Answer(Connection& connection, const launcher::Request& request) {
  connection.number = ++launches_;
  const Fd executable = std::move(connection.executable);
  connection.session = ToolSession::Start(context_, connection.number, request,
                                          BelongsToProject(executable) ? &executable : nullptr);
  const std::string reply =
      launcher::Frame(Header::Kind::kReply,
                      Encode(connection.session ? connection.session->Reply() : launcher::Reply()));
  const ssize_t sent = send(connection.socket.get(), reply.data(), reply.size(), MSG_NOSIGNAL);
  if (sent != std::ssize(reply) || !connection.session) EndSession(connection, std::nullopt);
}

void Interceptor::EndSession(Connection& connection, std::optional<Termination> termination) {
  connection.socket.Close();
  const std::unique_ptr<ToolSession> session = std::move(connection.session);
  if (session == nullptr || !status_.ok()) return;
  std::optional<TestProcess> process = session->Finish(std::move(termination));
  if (!process) return;
  report_bytes_ += sizeof(TestProcess) + process->report.SpaceUsedLong();
  if (report_bytes_ > kMaxReportBytes) {
    status_ = Error(absl::StatusCode::kOutOfRange, "its reports are over the limit of {} MiB",
                    kMaxReportBytes >> 20);
  }
  processes_.emplace(connection.number, *std::move(process));
}

}  // namespace faultline::runner
