// A browser's session is its token, split in two. The cookie holds the token under a one-time pad,
// and the page holds the pad and sends it as a header. So no script can read the token, and the
// cookie is of no use to another site that makes the browser send it, nor to a server on another
// port of the same host, which is sent it too. The coordinator keeps nothing.
#pragma once

#include <string>
#include <string_view>

namespace faultline::coordinator {

inline constexpr const char* kCsrfHeader = "Faultline-Csrf";

// Both in hex.
struct SessionHalves {
  std::string cookie;
  std::string csrf;
};

SessionHalves SplitToken(std::string_view token);

// Empty if the halves cannot belong together.
std::string JoinToken(const SessionHalves& halves);

// The value of one cookie in a Cookie header, or else empty.
std::string CookieIn(std::string_view header, std::string_view name);

}  // namespace faultline::coordinator
