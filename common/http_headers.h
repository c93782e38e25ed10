// The header map that the HTTP client and server share.
#pragma once

#include <map>
#include <string>

namespace faultline {

// Maps header names to values. In a received request or response, the names are in lower case.
using HttpHeaders = std::map<std::string, std::string>;

// Returns the header's value, or an empty string if it is absent.
inline std::string FindHeader(const HttpHeaders& headers, const std::string& lower_case_name) {
  const auto found = headers.find(lower_case_name);
  return found == headers.end() ? "" : found->second;
}

}  // namespace faultline
