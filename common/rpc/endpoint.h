// A coordinator's address, and the credentials for calling it.
#pragma once

#include <string>
#include <string_view>

#include "common/files.h"
#include "common/rpc/tls_files.h"

namespace faultline {

// Everything that a Channel needs to connect and authenticate.
struct Endpoint {
  // The address as the user wrote it, for messages.
  std::string name;
  // The address in gRPC's target syntax.
  std::string target;
  bool tls = false;
  // Trusted CA certificates in PEM. If empty, the system's are used.
  std::string ca_certificates;
  // The client certificate and its key. Empty if there is none.
  TlsIdentity identity;
  // The URL of an HTTP proxy. If empty, the connection is direct.
  std::string proxy;

  std::string token;
  // The tenant to act in. If empty, the token's own tenant is used.
  std::string tenant;
};

// The command-line flags that describe an Endpoint.
struct EndpointFlags {
  // grpcs://HOST:PORT, or grpc://HOST:PORT on loopback.
  std::string server;
  std::string token_file;
  std::string ca_file;
  std::string certificate_file;
  std::string key_file;
  std::string tenant;
};

// Validates the flags and reads the TLS files. Does not set `token`; call ReadToken for that.
absl::StatusOr<Endpoint> ResolveEndpoint(const EndpointFlags& flags);

// Returns InvalidArgument unless `file` holds exactly one token.
absl::StatusOr<std::string> ReadToken(const std::string& file);

// A parsed HOST:PORT address.
struct HostAndPort {
  // A name or an IP address, without the brackets of IPv6.
  std::string host;
  int port = 0;
};

absl::StatusOr<HostAndPort> ParseHostAndPort(std::string_view address);

// Returns true for "localhost" and loopback IP addresses. Does not resolve names.
bool IsLoopback(const std::string& host);

}  // namespace faultline
