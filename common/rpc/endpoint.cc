#include "common/rpc/endpoint.h"

#include <arpa/inet.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "common/encoding.h"
#include "common/limits.h"
#include "common/process.h"
#include "common/text.h"

namespace faultline {
namespace {

bool MatchesNoProxy(std::string_view host, std::string_view no_proxy) {
  return std::ranges::any_of(Split(no_proxy, ','), [host](std::string_view entry) {
    entry = Trim(entry);
    if (entry.starts_with('.')) entry.remove_prefix(1);
    if (entry.empty()) return false;
    return entry == "*" || host == entry || host.ends_with(fmt::format(".{}", entry));
  });
}

std::string EitherEnv(const char* lower, const char* upper) {
  const std::string value = GetEnv(lower);
  return value.empty() ? GetEnv(upper) : value;
}

// Returns the proxy for `host` from https_proxy and no_proxy, or an empty string for none. gRPC's
// own lookup ignores the upper-case variables, and silently connects directly if the URL is
// invalid.
absl::StatusOr<std::string> ProxyFor(const std::string& host) {
  std::string proxy = EitherEnv("https_proxy", "HTTPS_PROXY");
  if (proxy.empty() || IsLoopback(host) ||
      MatchesNoProxy(host, EitherEnv("no_proxy", "NO_PROXY"))) {
    return "";
  }
  if (proxy.starts_with("http://")) return proxy;
  if (!Contains(proxy, "://")) return "http://" + proxy;
  // Do not quote the URL, which may hold a password.
  return BadInput("the proxy in https_proxy or HTTPS_PROXY must look like http://HOST:PORT");
}

}  // namespace

absl::StatusOr<std::string> ReadToken(const std::string& file) {
  if (file.empty()) {
    return BadInput("a server needs a token: give --token-file or set FAULTLINE_TOKEN_FILE");
  }
  absl::StatusOr<std::string> text = ReadFile(file, kMebibyte);
  if (text.ok()) text = DecodeText(*text);
  if (!text.ok()) return BadInput("the token file is unreadable: {}", MessageOf(text.status()));
  const std::string_view token = Trim(*text);
  if (token.empty() || token.size() > 256 || !std::ranges::all_of(token, absl::ascii_isgraph)) {
    return BadInput("{} should hold one token and nothing else", file);
  }
  return std::string(token);
}

absl::StatusOr<Endpoint> ResolveEndpoint(const EndpointFlags& flags) {
  std::string_view address = Trim(flags.server);
  Endpoint endpoint = {.name = std::string(address), .tls = address.starts_with("grpcs://")};
  if (!endpoint.tls && !address.starts_with("grpc://")) {
    return BadInput("the server '{}' should look like grpcs://HOST:PORT or grpc://127.0.0.1:PORT",
                    address);
  }
  address.remove_prefix(address.find("//") + 2);
  if (address.ends_with('/')) address.remove_suffix(1);
  ASSIGN_OR_RETURN(const HostAndPort parts, ParseHostAndPort(address));
  if (!endpoint.tls && !IsLoopback(parts.host)) {
    return BadInput(
        "plain grpc:// is only for loopback, as the token would travel unencrypted; "
        "use grpcs://{}",
        address);
  }
  endpoint.target = fmt::format("dns:///{}", address);
  ASSIGN_OR_RETURN(endpoint.proxy, ProxyFor(parts.host));
  if (!std::ranges::all_of(flags.tenant, absl::ascii_isgraph)) {
    return BadInput("'{}' is not a tenant's name", flags.tenant);
  }
  endpoint.tenant = flags.tenant;
  if (!flags.ca_file.empty()) {
    ASSIGN_OR_RETURN(endpoint.ca_certificates, ReadCaCertificates(flags.ca_file));
  }
  if (!flags.certificate_file.empty() || !flags.key_file.empty()) {
    ASSIGN_OR_RETURN(endpoint.identity, ReadTlsIdentity(flags.certificate_file, flags.key_file));
  }
  return endpoint;
}

absl::StatusOr<HostAndPort> ParseHostAndPort(std::string_view address) {
  const std::size_t colon = address.rfind(':');
  int port = 0;
  if (colon == 0 || colon == std::string_view::npos ||
      !absl::SimpleAtoi(std::string(address.substr(colon + 1)), &port) || port < 0 ||
      port > 65535) {
    return BadInput("the address '{}' should look like HOST:PORT", address);
  }
  std::string_view host = address.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  return HostAndPort{std::string(host), port};
}

bool IsLoopback(const std::string& host) {
  in_addr v4{};
  if (inet_pton(AF_INET, host.c_str(), &v4) == 1) return ntohl(v4.s_addr) >> 24 == IN_LOOPBACKNET;
  in6_addr v6{};
  if (inet_pton(AF_INET6, host.c_str(), &v6) == 1) return IN6_IS_ADDR_LOOPBACK(&v6);
  return host == "localhost";
}

}  // namespace faultline
