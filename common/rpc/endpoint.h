// Where a coordinator is, and what to show it.
#pragma once

#include <string>
#include <string_view>

#include "common/files.h"
#include "common/rpc/tls_files.h"

namespace faultline {

struct Endpoint {
  // As the user gave it, for messages.
  std::string name;
  // In gRPC's syntax.
  std::string target;
  bool tls = false;
  // In PEM. Empty: the system's.
  std::string ca_certificates;
  // Empty: no client certificate.
  TlsIdentity identity;
  // An HTTP proxy's URL. Empty: none, or what gRPC finds in `https_proxy`.
  std::string proxy;

  std::string token;
  // The tenant to act in. Empty: the token's.
  std::string tenant;
};

struct EndpointFlags {
  // grpcs://HOST:PORT, or grpc://HOST:PORT on loopback.
  std::string server;
  std::string token_file;
  std::string ca_file;
  std::string certificate_file;
  std::string key_file;
  std::string tenant;
};

// Leaves the token to ReadToken.
absl::StatusOr<Endpoint> ResolveEndpoint(const EndpointFlags& flags);

absl::StatusOr<std::string> ReadToken(const std::string& file);

struct HostAndPort {
  // An IPv6 address comes without its brackets.
  std::string host;
  int port = 0;
};

absl::StatusOr<HostAndPort> ParseHostAndPort(std::string_view address);

bool IsLoopback(const std::string& host);

}  // namespace faultline
