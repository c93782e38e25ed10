// Where a coordinator is, and what to show it.
#pragma once

#include <string>
#include <string_view>

#include "common/files.h"

namespace faultline {

struct Endpoint {
  // As the user gave it, for messages.
  std::string name;
  // In gRPC's syntax.
  std::string target;
  bool tls = false;
  // The authorities to trust, in PEM. Empty: the system's.
  std::string ca_certificates;
  std::string token;
};

struct EndpointFlags {
  // grpcs://HOST:PORT, or grpc://HOST:PORT on loopback.
  std::string server;
  std::string token_file;
  std::string ca_file;
};

absl::StatusOr<Endpoint> ResolveEndpoint(const EndpointFlags& flags);

struct HostAndPort {
  // An IPv6 address comes without its brackets.
  std::string host;
  int port = 0;
};

absl::StatusOr<HostAndPort> ParseHostAndPort(std::string_view address);

bool IsLoopback(const std::string& host);

}  // namespace faultline
