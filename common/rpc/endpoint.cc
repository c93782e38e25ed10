#include "common/rpc/endpoint.h"

#include <arpa/inet.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "common/encoding.h"
#include "common/limits.h"
#include "common/text.h"

namespace faultline {
namespace {

absl::StatusOr<std::string> ReadSetting(std::string_view what, const fs::path& file) {
  absl::StatusOr<std::string> text = ReadFile(file, kMebibyte);
  if (text.ok()) text = DecodeText(*text);
  if (!text.ok()) return BadInput("the {} is unreadable: {}", what, MessageOf(text.status()));
  return text;
}

absl::StatusOr<std::string> ReadToken(const std::string& file) {
  if (file.empty()) {
    return BadInput("a server needs a token: give --token-file or set FAULTLINE_TOKEN_FILE");
  }
  ASSIGN_OR_RETURN(const std::string text, ReadSetting("token file", file));
  const std::string_view token = Trim(text);
  if (token.empty() || token.size() > 256 || !std::ranges::all_of(token, absl::ascii_isgraph)) {
    return BadInput("{} should hold one token and nothing else", file);
  }
  return std::string(token);
}

}  // namespace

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
  ASSIGN_OR_RETURN(endpoint.token, ReadToken(flags.token_file));
  if (!flags.ca_file.empty()) {
    ASSIGN_OR_RETURN(endpoint.ca_certificates, ReadSetting("CA file", flags.ca_file));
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
