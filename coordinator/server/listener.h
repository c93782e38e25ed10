// Where the coordinator listens, and with what protection.
#pragma once

#include <memory>
#include <string>

#include "common/files.h"

namespace grpc {
class ServerCredentials;
}  // namespace grpc

namespace faultline::coordinator {

struct ListenerOptions {
  // HOST:PORT.
  std::string address = "127.0.0.1:7400";

  // In PEM. They are read again when they change.
  std::string certificate_file;
  std::string key_file;
  // If set, every client must show a certificate from one of these authorities, and a token too.
  std::string client_ca_file;

  // Allows an address beyond loopback without TLS.
  bool behind_tls_proxy = false;

  bool has_tls() const { return !certificate_file.empty() || !key_file.empty(); }
};

// Bad input if tokens would travel in clear beyond loopback.
absl::Status CheckTlsRequirement(const ListenerOptions& listener);

// The key, and then its certificates.
absl::StatusOr<std::string> IdentityAsPem(const ListenerOptions& listener);

// Keep the result for as long as the server runs: it is what reloads the certificates.
absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> CredentialsFor(
    const ListenerOptions& listener);

}  // namespace faultline::coordinator
