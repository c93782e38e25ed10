#include "coordinator/server/coordinator.h"

#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <sys/stat.h>

#include "common/ids.h"
#include "common/limits.h"
#include "common/rpc/channel.h"
#include "coordinator/server/services.h"
#include "coordinator/store/format.h"
#include "coordinator/store/rocks/rocks_store.h"

namespace faultline::coordinator {
namespace {

using Credentials = std::shared_ptr<grpc::ServerCredentials>;

absl::StatusOr<Credentials> CredentialsFor(const CoordinatorOptions& options) {
  if (!options.private_socket.empty()) return grpc::InsecureServerCredentials();
  ASSIGN_OR_RETURN(const HostAndPort address, ParseHostAndPort(options.listen));
  if (options.tls_certificate_file.empty() != options.tls_key_file.empty()) {
    return BadInput("--tls-cert and --tls-key go together");
  }
  if (options.tls_key_file.empty()) {
    if (IsLoopback(address.host) || options.behind_tls_proxy) {
      return grpc::InsecureServerCredentials();
    }
    return BadInput(
        "listening on {} without TLS would expose tokens. Give --tls-cert and "
        "--tls-key, or --behind-tls-proxy if a proxy ends TLS",
        options.listen);
  }
  grpc::SslServerCredentialsOptions tls;
  auto& identity = tls.pem_key_cert_pairs.emplace_back();
  ASSIGN_OR_RETURN(identity.cert_chain, ReadFile(options.tls_certificate_file));
  ASSIGN_OR_RETURN(identity.private_key, ReadFile(options.tls_key_file));
  return grpc::SslServerCredentials(tls);
}

class RunningCoordinator final : public Coordinator {
 public:
  RunningCoordinator(const CoordinatorOptions& options, FileLock lock, std::unique_ptr<Store> store,
                     Core core, uint64_t epoch)
      : lock_(std::move(lock)),
        store_(std::move(store)),
        loop_(std::move(core), *store_, watchers_, options.on_failure),
        backend_{*store_, loop_, watchers_, epoch, !options.private_socket.empty()} {
    services_.push_back(MakeAccessService(backend_));
    services_.push_back(MakeJobService(backend_));
    services_.push_back(MakeRunnerService(backend_));
  }

  ~RunningCoordinator() override {
    // gRPC waits for unfinished calls, so those that wait for us are ended first.
    loop_.Stop();
    watchers_.Close();
    if (server_) server_->Shutdown(std::chrono::system_clock::now());
  }

  absl::Status Listen(const std::string& address, Credentials credentials) {
    grpc::ServerBuilder builder;
    builder.AddListeningPort(address, std::move(credentials), &port_);
    builder.SetMaxReceiveMessageSize(kMaxMessageBytes);
    // Or a second coordinator could take half of the connections.
    builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
    for (const auto& service : services_) builder.RegisterService(service.get());
    server_ = builder.BuildAndStart();
    if (server_) return absl::OkStatus();
    return BadInput(
        "cannot listen on {}: it is in use or not this host's, or the TLS files are not "
        "a PEM certificate and its key",
        address);
  }

  int port() const override { return port_; }

 private:
  FileLock lock_;
  std::unique_ptr<Store> store_;
  Watchers watchers_;
  Loop loop_;
  Backend backend_;
  std::vector<std::unique_ptr<grpc::Service>> services_;
  std::unique_ptr<grpc::Server> server_;
  int port_ = 0;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Coordinator>> Coordinator::Start(const CoordinatorOptions& options,
                                                                FileLock lock) {
  InitGrpc();
  ASSIGN_OR_RETURN(Credentials credentials, CredentialsFor(options));
  ASSIGN_OR_RETURN(std::unique_ptr<Store> store, OpenRocksStore(options.data_folder / "store"));
  const absl::StatusOr<store::v1::Meta> meta = EnsureFormat(*store, RandomNumber());
  RETURN_IF_ERROR(
      WithContext(meta.status(), "cannot use the data folder " + options.data_folder.string()));

  const bool is_private = !options.private_socket.empty();
  if (!is_private) RETURN_IF_ERROR(EnsureAdminToken(*store, options.data_folder / "admin.token"));
  ASSIGN_OR_RETURN(Core core, Core::Recover(*store, options.core, meta->epoch(), Now()));

  auto coordinator = std::make_unique<RunningCoordinator>(
      options, std::move(lock), std::move(store), std::move(core), meta->epoch());
  const std::string address =
      is_private ? "unix:" + options.private_socket.string() : options.listen;
  RETURN_IF_ERROR(coordinator->Listen(address, std::move(credentials)));
  return coordinator;
}

absl::StatusOr<std::optional<FileLock>> TryLockDataFolder(const fs::path& folder) {
  if (!Exists(folder)) {
    if (const absl::Status made = MakeFolders(folder); !made.ok()) {
      return BadInput("{}; choose another folder with --data-dir", MessageOf(made));
    }
    chmod(folder.c_str(), 0700);
  }
  return FileLock::TryAcquire(folder / "coordinator.lock");
}

}  // namespace faultline::coordinator
