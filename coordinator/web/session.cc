#include "coordinator/web/session.h"

#include "absl/strings/escaping.h"
#include "common/ids.h"
#include "common/text.h"

namespace faultline::coordinator {
namespace {

std::string Xor(std::string bytes, const std::string& pad_in_hex) {
  const std::string pad = absl::HexStringToBytes(pad_in_hex);
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<char>(bytes[i] ^ pad[i]);
  return bytes;
}

}  // namespace

SessionHalves SplitToken(std::string_view token) {
  const std::string pad = RandomHex(token.size());
  return {.cookie = absl::BytesToHexString(Xor(std::string(token), pad)), .csrf = pad};
}

std::string JoinToken(const SessionHalves& halves) {
  const std::size_t length = halves.cookie.size();
  if (length % 2 != 0 || !IsHex(halves.cookie, length) || !IsHex(halves.csrf, length)) return "";
  return Xor(absl::HexStringToBytes(halves.cookie), halves.csrf);
}

std::string CookieIn(std::string_view header, std::string_view name) {
  const std::string start = std::string(name) + "=";
  for (const std::string_view pair : Split(header, ';')) {
    const std::string_view cookie = Trim(pair);
    if (cookie.starts_with(start)) return std::string(cookie.substr(start.size()));
  }
  return "";
}

}  // namespace faultline::coordinator
