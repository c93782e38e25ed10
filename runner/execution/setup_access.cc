#include "runner/execution/setup_access.h"

#include <array>

#include "common/encoding.h"
#include "common/text.h"
#include "runner/ecosystems/hosts.h"

namespace faultline::runner {
namespace {

constexpr std::size_t kMaxSecretBytes = 64 << 10;
constexpr const char* kCaBundleInside = "/faultline/setup/ca.pem";

constexpr std::array kProxyVariables = {"http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"};
constexpr std::array kCaBundleVariables = {"SSL_CERT_FILE", "CURL_CA_BUNDLE", "GIT_SSL_CAINFO"};

absl::Status AddSecret(const std::string& name, const fs::path& file, SetupAccess& access) {
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(file, kMaxSecretBytes));
  ASSIGN_OR_RETURN(const std::string text, DecodeText(bytes));
  return access.secrets.Add(access.env[name] = Trim(text));
}

}  // namespace

absl::StatusOr<SetupAccess> SetupAccess::Load(const SetupAccessOptions& options) {
  SetupAccess access;
  if (!options.proxy.empty()) {
    for (const char* name : kProxyVariables) access.env[name] = options.proxy;
    // A URL with `@` holds a login, so it is a secret too.
    if (Contains(options.proxy, "@")) RETURN_IF_ERROR(access.secrets.Add(options.proxy));
  }
  if (!options.ca_file.empty()) {
    ASSIGN_OR_RETURN(std::string ca_bundle, ReadFile(options.ca_file));
    access.mounts.push_back(Mount::File(std::move(ca_bundle), kCaBundleInside));
    for (const char* name : kCaBundleVariables) access.env[name] = kCaBundleInside;
    for (const std::string_view name : AllNames(&HostConventions::ca_variables)) {
      access.env[std::string(name)] = kCaBundleInside;
    }
  }
  for (const auto& [name, file] : options.secret_files) {
    // A bad secret file is the operator's error, so it is reported as an infrastructure error and
    // not as bad input.
    const absl::Status added = AddSecret(name, file, access);
    if (!added.ok()) return Fault("the setup secret {}: {}", name, MessageOf(added));
  }
  return access;
}

}  // namespace faultline::runner
