#include "coordinator/accounts/names.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "common/status.h"
#include "common/text.h"

namespace faultline::coordinator {
namespace {

constexpr std::size_t kMaxAddressBytes = 1000;

bool HoldsCredentials(std::string_view url) {
  const std::size_t scheme_end = url.find("://");
  if (scheme_end == std::string_view::npos) return false;
  const std::string_view authority = Split(url.substr(scheme_end + 3), '/').front();
  const std::size_t at = authority.rfind('@');
  if (at == std::string_view::npos) return false;
  // SSH needs a user's name, but over HTTP that place often holds a token.
  return url.starts_with("http") || Contains(authority.substr(0, at), ":");
}

}  // namespace

absl::Status CheckName(std::string_view what, std::string_view name) {
  const bool plain = std::ranges::all_of(
      name, [](char c) { return absl::ascii_islower(c) || absl::ascii_isdigit(c) || c == '-'; });
  if (plain && !name.empty() && name.size() <= 40 && name.front() != '-' && name.back() != '-') {
    return absl::OkStatus();
  }
  return BadInput(
      "'{}' cannot name a {}: use up to 40 lower-case letters, digits and inner hyphens",
      Truncate(name, 60), what);
}

absl::Status CheckUserName(std::string_view name) {
  const bool plain = std::ranges::all_of(
      name, [](char c) { return absl::ascii_isalnum(c) || Contains("._@+-", {&c, 1}); });
  if (plain && !name.empty() && name.size() <= 100) return absl::OkStatus();
  return BadInput("'{}' cannot name a user: use up to 100 letters, digits and ._@+-",
                  Truncate(name, 120));
}

absl::Status CheckAddress(std::string_view url) {
  if (HoldsCredentials(url)) {
    return BadInput(
        "the repository's address holds credentials, which would be stored and shown; "
        "take them out");
  }
  if (url.size() > kMaxAddressBytes) {
    return BadInput("a repository's address may be at most {} bytes", kMaxAddressBytes);
  }
  return absl::OkStatus();
}

std::string RoleName(v1::Role role) {
  return absl::AsciiStrToLower(absl::StripPrefix(v1::Role_Name(role), "ROLE_"));
}

}  // namespace faultline::coordinator
