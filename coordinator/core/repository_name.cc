#include "coordinator/core/repository_name.h"

#include <algorithm>
#include <filesystem>
#include <initializer_list>
#include <map>

#include "absl/strings/ascii.h"

namespace faultline::coordinator {
namespace {

struct AddressParts {
  // In lower case. Empty for a local path.
  std::string host;
  // Empty if it is the scheme's usual one.
  std::string port;
  // Rooted, and lexically normal.
  std::string path;
};

std::string_view UsualPort(std::string_view scheme) {
  static const std::map<std::string, std::string_view> ports = {
      {"git", "9418"}, {"git+ssh", "22"}, {"http", "80"}, {"https", "443"}, {"ssh", "22"}};
  const auto found = ports.find(absl::AsciiStrToLower(std::string(scheme)));
  return found == ports.end() ? "" : found->second;
}

bool IsPortNumber(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, absl::ascii_isdigit);
}

// libcurl's parser reads neither git's `host:path` nor a repository's name.
AddressParts PartsOfAddress(std::string_view url) {
  constexpr std::string_view kSchemeEnd = "://";
  std::string_view scheme;
  if (const std::size_t end = url.find(kSchemeEnd); end != std::string_view::npos) {
    scheme = url.substr(0, end);
    url.remove_prefix(end + kSchemeEnd.size());
  }
  const std::string_view authority = url.substr(0, url.find('/'));
  std::string path(url.substr(authority.size()));

  const std::size_t at = authority.rfind('@', scheme.empty() ? authority.find(':') : url.size());
  const bool has_user = at != std::string_view::npos;
  const std::string_view server = has_user ? authority.substr(at + 1) : authority;
  // An IPv6 address has colons of its own, within brackets.
  const std::size_t colon = server.find(':', server.starts_with('[') ? server.find(']') : 0);
  const std::string_view rest = colon == std::string_view::npos ? "" : server.substr(colon + 1);

  AddressParts parts = {.host = absl::AsciiStrToLower(std::string(server.substr(0, colon)))};
  // Without a scheme, git reads `host:path`. A name has no scheme either, but may have a port.
  if (scheme.empty() && (has_user || !IsPortNumber(rest))) {
    path.insert(0, rest);
  } else if (rest != UsualPort(scheme)) {
    parts.port = rest;
  }
  parts.path = "/" + std::filesystem::path("/" + path).lexically_normal().relative_path().string();
  return parts;
}

// Takes off each of the suffixes in turn.
std::string WithoutSuffixes(std::string path, std::initializer_list<std::string_view> suffixes) {
  for (const std::string_view suffix : suffixes) {
    if (path.ends_with(suffix)) path.resize(path.size() - suffix.size());
  }
  return path;
}

std::string LoosePath(const AddressParts& parts) {
  return WithoutSuffixes(absl::AsciiStrToLower(parts.path), {"/", ".git", "/"});
}

}  // namespace

std::string CanonicalRepository(std::string_view url) {
  const AddressParts parts = PartsOfAddress(url);
  if (parts.host.empty()) return WithoutSuffixes(parts.path, {"/", "/.git"});
  return parts.host + (parts.port.empty() ? "" : ":" + parts.port) + LoosePath(parts);
}

std::string LooseRepositoryName(std::string_view url) {
  const AddressParts parts = PartsOfAddress(url);
  return parts.host + LoosePath(parts);
}

bool IsPinned(const v1::Tenant& tenant, std::string_view url) {
  if (tenant.pinned_repositories().empty()) return false;
  const AddressParts parts = PartsOfAddress(url);
  const std::string repository = parts.host + LoosePath(parts) + '/';
  // To git, the number in `host:123/shop` is a folder.
  const std::string with_folder = parts.host + '/' + parts.port + LoosePath(parts) + '/';
  return std::ranges::any_of(tenant.pinned_repositories(), [&](const std::string& pin) {
    return repository.starts_with(pin + '/') || with_folder.starts_with(pin + '/');
  });
}

}  // namespace faultline::coordinator
