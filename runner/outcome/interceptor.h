// Intercepts test tools wherever a command starts them. Inside the sandbox, each tool starts under
// a wrapper, the launcher (runner/launcher), which asks the runner how to run it.
#pragma once

#include <list>
#include <map>
#include <memory>
#include <thread>
#include <vector>

#include "common/process.h"
#include "runner/outcome/tool_session.h"
#include "runner/sandbox/spec.h"

namespace faultline::runner {

// Serves the requests of the launchers in one sandbox, on its own thread.
class Interceptor {
 public:
  // Installs the launcher in the exchange folder (shared by the runner and the sandbox), and starts
  // listening on the socket there.
  static absl::StatusOr<std::unique_ptr<Interceptor>> Create(ToolSession::Context context);

  Interceptor(ToolSession::Context context, Fd listener);
  ~Interceptor();

  // Changes the spec so that the programs started by its last step (a command in the sandbox) are
  // intercepted, and those of earlier steps are not. The earlier steps must have the form `sh -c
  // SCRIPT`, and the spec must mount the exchange folder.
  absl::Status Prepare(SandboxSpec& spec) const;

  // Returns the processes that ran tests, in start order. Returns OutOfRange if they exceeded a
  // limit. Call this only after every process in the sandbox has ended.
  absl::StatusOr<std::vector<TestProcess>> Finish();

 private:
  struct Connection;

  // Routes statically linked test tools, such as `go`, through the launcher by editing `argv` and
  // PATH. Other tools are redirected by a preloaded library, which these never load.
  absl::Status LinkStaticPrograms(std::vector<std::string>& argv, Environment& env) const;
  void Serve(const std::stop_token& stop);
  void Accept();
  // Returns false if there was nothing to read.
  bool Receive(Connection& connection);
  void Handle(Connection& connection, launcher::Header::Kind kind, std::string_view body);
  void Answer(Connection& connection, const launcher::Request& request);
  void EndSession(Connection& connection, std::optional<Termination> termination);

  const ToolSession::Context context_;
  const Fd listener_;

  // Only `thread_` may use these members until it has been joined.
  std::list<Connection> connections_;
  std::map<int, TestProcess> processes_;
  int launches_ = 0;
  std::size_t report_bytes_ = 0;
  absl::Status status_;

  std::jthread thread_;
};

}  // namespace faultline::runner
