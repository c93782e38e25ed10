// The request that StatusServer passes to the handler of a POST route.
#pragma once

#include <string>

#include "common/http_headers.h"

namespace faultline {

// A POST request that a server has read.
struct HttpPost {
  // The part of the path after the route's prefix.
  std::string path;
  // Names are in lower case.
  HttpHeaders headers;
  std::string body;

  // Returns an empty string if the header is absent.
  std::string Header(const std::string& name) const { return FindHeader(headers, name); }
};

}  // namespace faultline
