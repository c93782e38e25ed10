#pragma once

#include <map>
#include <string>

namespace faultline {

// A POST request that a server has read.
struct HttpPost {
  // What follows the route's prefix.
  std::string path;
  // Names are in lower case.
  std::map<std::string, std::string> headers;
  std::string body;

  // Empty if there is none.
  std::string Header(const std::string& lower_case_name) const {
    const auto found = headers.find(lower_case_name);
    return found == headers.end() ? "" : found->second;
  }
};

}  // namespace faultline
