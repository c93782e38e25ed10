// Finds test tools wherever a command starts them. runner/launcher/ is the other side.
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

// Answers the launchers of one sandbox, on a thread of its own.
class Interceptor {
 public:
  // Puts the launcher in the exchange folder, and starts listening there.
  static absl::StatusOr<std::unique_ptr<Interceptor>> Create(ToolSession::Context context);

  Interceptor(ToolSession::Context context, Fd listener);
  ~Interceptor();

  // Has the programs of the spec's last step intercepted. Its other steps must be `sh -c SCRIPT`,
  // and the exchange folder must be mounted.
  absl::Status Prepare(SandboxSpec& spec) const;

  // Call it once no process of the sandbox is left. Returns those that ran tests, in the order in
  // which they started. OutOfRange if they went past a limit.
  absl::StatusOr<std::vector<TestProcess>> Finish();

 private:
  struct Connection;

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

  // These belong to the thread until it has ended.
  std::list<Connection> connections_;
  std::map<int, TestProcess> processes_;
  int launches_ = 0;
  std::size_t report_bytes_ = 0;
  absl::Status status_;

  std::jthread thread_;
};

}  // namespace faultline::runner
