// faultline-coordinator

#include "common/flags/command.h"
#include "common/logging.h"
#include "common/signals.h"
#include "coordinator/server/coordinator.h"
#include "coordinator/server/http_server.h"

namespace faultline::coordinator {
namespace {

struct Flags {
  std::string data_dir;
  std::string listen = "127.0.0.1:7400";
  std::string http_listen;
  std::string tls_cert;
  std::string tls_key;
  bool behind_tls_proxy = false;
  CoreOptions core;
};

absl::StatusOr<int> Serve(const Flags& flags) {
  std::stop_source stop;
  const SignalWatcher signals([&stop](int /*signal*/) { stop.request_stop(); });
  StartLogging("faultline-coordinator");

  ASSIGN_OR_RETURN(std::optional<FileLock> lock, TryLockDataFolder(flags.data_dir));
  if (!lock) return BadInput("another coordinator is using {}", flags.data_dir);

  absl::Status failure;
  const CoordinatorOptions options = {
      .data_folder = flags.data_dir,
      .core = flags.core,
      .listen = flags.listen,
      .tls_certificate_file = flags.tls_cert,
      .tls_key_file = flags.tls_key,
      .behind_tls_proxy = flags.behind_tls_proxy,
      .on_failure =
          [&](absl::Status status) {
            failure = std::move(status);
            stop.request_stop();
          },
  };
  {
    ASSIGN_OR_RETURN(const auto coordinator, Coordinator::Start(options, *std::move(lock)));
    std::unique_ptr<HttpServer> http;
    if (!flags.http_listen.empty()) {
      ASSIGN_OR_RETURN(http, HttpServer::Start(flags.http_listen));
      Log(LogLevel::kInfo, "serving HTTP on port {}", http->port());
    }
    Log(LogLevel::kInfo, "serving gRPC on port {}", coordinator->port());
    SleepFor(absl::InfiniteDuration(), stop.get_token());
  }
  RETURN_IF_ERROR(failure);
  return kExitGood;
}

int Main(int argc, char** argv) {
  Command command("faultline-coordinator", "Keeps Faultline's jobs and hands them to runners.");
  Flags flags;
  command.Add("--data-dir DIR", flags.data_dir, "Where jobs are kept")
      .Env("FAULTLINE_DATA_DIR")
      .Required();
  command.Add("--listen HOST:PORT", flags.listen, "For gRPC (default: 127.0.0.1:7400)");
  command.Add("--http-listen HOST:PORT", flags.http_listen, "For /healthz and /readyz");
  command.Add("--tls-cert FILE", flags.tls_cert, "The certificate chain, in PEM");
  command.Add("--tls-key FILE", flags.tls_key, "Its private key, in PEM");
  command.Add("--behind-tls-proxy", flags.behind_tls_proxy,
              "Listen beyond loopback without TLS, as a proxy ends it");
  command.Add("--lease DURATION", flags.core.lease_duration,
              "How long a silent runner keeps its tasks (default: 30s)");
  command
      .Add("--max-attempts N", flags.core.max_attempts,
           "Faults and expiries that a task may suffer (default: 3)")
      .Between(1, 100);
  command.Examples({"faultline-coordinator --data-dir data    # writes data/admin.token at first",
                    "faultline-coordinator --data-dir data --listen 0.0.0.0:7400 \\",
                    "    --tls-cert cert.pem --tls-key key.pem"});
  command.OnRun([&flags] { return Serve(flags); });
  return command.Main(argc, argv);
}

}  // namespace
}  // namespace faultline::coordinator

int main(int argc, char** argv) {
  return faultline::coordinator::Main(argc, argv);
}
