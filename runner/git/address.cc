#include "runner/git/address.h"

#include <re2/re2.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "common/files.h"
#include "common/text.h"

namespace faultline::git {
namespace {

// Splits a remote path into components, and removes ".git" from the last.
std::vector<std::string_view> RemoteNames(std::string_view path) {
  std::vector<std::string_view> names = Split(path, '/');
  std::erase(names, "");
  if (!names.empty() && names.back().ends_with(".git")) names.back().remove_suffix(4);
  return names;
}

// Returns the components of the real path, or none if the path cannot be examined.
std::vector<fs::path> LocalNames(const fs::path& path) {
  std::error_code ignored;
  const fs::path real = fs::weakly_canonical(path, ignored);
  std::vector<fs::path> names(real.begin(), real.end());
  std::erase(names, fs::path());
  return names;
}

template <typename Name>
bool StartsWith(const std::vector<Name>& names, const std::vector<Name>& prefix) {
  return std::ranges::mismatch(names, prefix).in2 == prefix.end();
}

void DropSuffix(std::string& text, std::string_view suffix) {
  if (text.ends_with(suffix)) text.resize(text.size() - suffix.size());
}

}  // namespace

absl::StatusOr<Address> Address::Parse(std::string_view text) {
  static const RE2 kHttps(R"(https://([\w.-]+(?::\d+)?|\[[\da-fA-F:]+\](?::\d+)?)(/.*)?)");
  static const RE2 kSsh(
      R"(ssh://(?:[\w.+-]+@)?([\w.-]+(?::\d+)?|\[[\da-fA-F:]+\](?::\d+)?)(/.*)?)");
  static const RE2 kScp(R"((?:[\w.+-]+@)?([\w.-]+):((?:/?[^/:].*)?))");
  // Matches anything that could make a server resolve the path to another repository.
  static const RE2 kUnsafePath(
      R"((?i)(^|/)\.\.?(/|$)|^-|%(2e|2f|5c|25|27|[01])|[\\'?#\x00-\x1f\x7f])");

  Address address = {.kind = Kind::kLocal, .text = std::string(text)};
  const std::string_view local = text.starts_with("file://") ? text.substr(7) : text;
  if (local.starts_with('/') && local.find('\0') == std::string_view::npos) {
    address.path = local;
    return address;
  }
  if (const std::string bare = WithoutCredentials(text); bare != text) {
    return BadInput("The address of {} holds credentials. Give it without them.", bare);
  }
  if (RE2::FullMatch(address.text, kHttps, &address.host, &address.path)) {
    address.kind = Kind::kHttps;
    DropSuffix(address.host, ":443");
  } else if (RE2::FullMatch(address.text, kSsh, &address.host, &address.path) ||
             RE2::FullMatch(address.text, kScp, &address.host, &address.path)) {
    address.kind = Kind::kSsh;
    DropSuffix(address.host, ":22");
  } else {
    return BadInput("'{}' is not an absolute path, an HTTPS address or an SSH address.", text);
  }
  if (RE2::PartialMatch(address.path, kUnsafePath)) {
    return BadInput("The path of '{}' must be plain, without `..`, quotes or a query.", text);
  }
  absl::AsciiStrToLower(&address.host);
  return address;
}

bool Address::IsWithin(const Address& outer) const {
  if (kind != outer.kind || host != outer.host) return false;
  if (kind != Kind::kLocal) return StartsWith(RemoteNames(path), RemoteNames(outer.path));
  const std::vector<fs::path> prefix = LocalNames(outer.path);
  return !prefix.empty() && StartsWith(LocalNames(path), prefix);
}

std::string WithoutCredentials(std::string_view address) {
  static const RE2 kSshPassword(R"(^(ssh://[^/:@]*):[^/]*@)");
  static const RE2 kUser(R"(^(\w+://)[^/]*@)");
  std::string text(address);
  if (text.starts_with("ssh://")) {
    RE2::Replace(&text, kSshPassword, R"(\1@)");
  } else {
    RE2::Replace(&text, kUser, R"(\1)");
  }
  return text;
}

std::string ResolveAddress(std::string_view parent, std::string_view submodule) {
  if (!submodule.starts_with("./") && !submodule.starts_with("../")) return std::string(submodule);
  std::string base(parent);
  if (!base.ends_with('/')) base += '/';
  while (submodule.starts_with("./") || submodule.starts_with("../")) {
    if (submodule.starts_with("../") && base.size() > 1) {
      base.resize(base.find_last_of("/:", base.size() - 2) + 1);
    }
    submodule.remove_prefix(submodule.find('/') + 1);
  }
  return base.append(submodule);
}

}  // namespace faultline::git
