#include "runner/git/address.h"

#include <re2/re2.h>

#include <algorithm>

#include "common/files.h"
#include "common/text.h"
#include "common/url/url.h"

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

// Returns whether the text before the path is an HTTPS or SSH server written only with ordinary
// characters, and so without escapes. libgit2 parses the address again when it fetches, and must
// find the same host.
bool HasPlainServer(std::string_view text, const Url& url) {
  static const RE2 kServer(R"((https://|ssh://)?([\w.+-]+@)?[\w.:\[\]-]+)", RE2::Latin1);
  text.remove_suffix(url.path.size());
  return RE2::FullMatch(text, kServer);
}

// Returns whether a server could resolve the path to another repository than it appears to name.
bool IsUnsafePath(const std::string& path) {
  static const RE2 kUnsafe(
      R"((?i)(^|/)\.\.?(/|$)|^[-:]|%(2e|2f|5c|25|27|[01])|[\\'?#\x00-\x1f\x7f])", RE2::Latin1);
  return RE2::PartialMatch(path, kUnsafe);
}

}  // namespace

absl::StatusOr<Address> Address::Parse(std::string_view text) {
  const absl::StatusOr<Url> url = ParseGitAddress(text);
  if (url.ok() && url->scheme == "file") {
    return Address{.kind = Kind::kLocal, .text = std::string(text), .path = url->path};
  }
  if (const std::string bare = WithoutCredentials(text); bare != text) {
    return BadInput("The address of {} holds credentials. Give it without them.", bare);
  }
  if (!url.ok() || !HasPlainServer(text, *url)) {
    return BadInput("'{}' is not an absolute path, an HTTPS address or an SSH address.", text);
  }
  if (IsUnsafePath(url->path)) {
    return BadInput("The path of '{}' must be plain, without `..`, quotes or a query.", text);
  }
  return Address{.kind = url->scheme == "https" ? Kind::kHttps : Kind::kSsh,
                 .text = std::string(text),
                 .host = url->HostAndPort(),
                 .host_without_port = url->host,
                 .path = url->path};
}

bool Address::IsWithin(const Address& outer) const {
  if (kind != outer.kind || host != outer.host) return false;
  if (kind != Kind::kLocal) return StartsWith(RemoteNames(path), RemoteNames(outer.path));
  const std::vector<fs::path> prefix = LocalNames(outer.path);
  return !prefix.empty() && StartsWith(LocalNames(path), prefix);
}

std::string WithoutCredentials(std::string_view address) {
  std::string text(address);
  const std::optional<std::string_view> user_info = UserInfoOf(address);
  if (!user_info) return text;
  const std::string_view user = user_info->substr(0, user_info->find(':'));
  const std::string kept = address.starts_with("ssh://") ? fmt::format("{}@", user) : "";
  return text.replace(user_info->data() - address.data(), user_info->size() + 1, kept);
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
