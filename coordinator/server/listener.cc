#include "coordinator/server/listener.h"

#include <grpcpp/security/server_credentials.h>
#include <grpcpp/security/tls_certificate_provider.h>
#include <grpcpp/security/tls_credentials_options.h>

#include "common/rpc/endpoint.h"
#include "common/rpc/tls_files.h"

namespace faultline::coordinator {

absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> CredentialsFor(const Listener& listener) {
  ASSIGN_OR_RETURN(const HostAndPort address, ParseHostAndPort(listener.address));
  if (listener.certificate_file.empty() && listener.key_file.empty()) {
    if (!listener.client_ca_file.empty())
      return BadInput("--client-ca needs --tls-cert and --tls-key");
    if (IsLoopback(address.host) || listener.behind_tls_proxy) {
      return grpc::InsecureServerCredentials();
    }
    return BadInput(
        "listening on {} without TLS would expose tokens. Give --tls-cert and "
        "--tls-key, or --behind-tls-proxy if a proxy ends TLS",
        listener.address);
  }
  // gRPC would start with unusable files, and then fail every handshake in silence.
  RETURN_IF_ERROR(ReadIdentity(listener.certificate_file, listener.key_file).status());
  if (!listener.client_ca_file.empty()) {
    RETURN_IF_ERROR(ReadAuthorities(listener.client_ca_file).status());
  }

  constexpr unsigned kReloadSeconds = 2;
  grpc::experimental::TlsServerCredentialsOptions options(
      std::make_shared<grpc::experimental::FileWatcherCertificateProvider>(
          listener.key_file, listener.certificate_file, listener.client_ca_file, kReloadSeconds));
  options.watch_identity_key_cert_pairs();
  if (!listener.client_ca_file.empty()) {
    options.watch_root_certs();
    options.set_cert_request_type(GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
  }
  return grpc::experimental::TlsServerCredentials(options);
}

}  // namespace faultline::coordinator
