// A browser's session is its token, split in two. The cookie has the token encrypted with a
// one-time pad. The page has the pad, and sends it as a header. No script can therefore read the
// token. The cookie alone is useless, both to another site that makes the browser send it and to a
// server on another port of the same host, which also receives it. The coordinator stores no
// session.
#pragma once

#include <string>
#include <string_view>

namespace faultline::coordinator {

inline constexpr const char* kCsrfHeader = "Faultline-Csrf";

// The two halves of a token, both in hex.
struct SessionHalves {
  std::string cookie;
  std::string csrf;
};

SessionHalves SplitToken(std::string_view token);

// Returns the token, or "" if the halves are malformed.
std::string JoinToken(const SessionHalves& halves);

// Returns the value of the named cookie in a Cookie header, or "" if it is absent.
std::string CookieIn(std::string_view header, std::string_view name);

}  // namespace faultline::coordinator
