// A blocking HTTP client for http and https URLs. It does not follow redirects.
#pragma once

#include <cstddef>
#include <stop_token>
#include <string>

#include "absl/time/time.h"
#include "common/files.h"
#include "common/http_client/address_policy.h"
#include "common/http_headers.h"
#include "common/status.h"

namespace faultline {

// A request to send, and the limits on its response.
struct HttpRequest {
  std::string method = "GET";
  std::string url;
  HttpHeaders headers;
  std::string body;

  // Covers the whole request, from the DNS lookup to the last byte of the response.
  absl::Duration timeout = absl::Seconds(30);
  // A longer body is an error, unless `truncate_long_response` is set.
  std::size_t max_response_bytes = std::size_t{8} << 20;
  bool truncate_long_response = false;
  // If set, the body is written to this file instead of HttpResponse::body.
  const Fd* response_file = nullptr;
  // A PEM file of CA certificates to trust instead of the system's.
  std::string ca_file;
};

// The server's response, of any HTTP status.
struct HttpResponse {
  int status = 0;
  // Names are in lower case. The values of a repeated header are joined by commas.
  HttpHeaders headers;
  std::string body;

  bool ok() const { return status >= 200 && status < 300; }
  // Returns an empty string if the header is absent.
  std::string Header(const std::string& name) const { return FindHeader(headers, name); }
};

// Sends `request` and returns the response, even one with an HTTP error status. `policy` is checked
// just before each connect, so a DNS name or an unusual notation cannot bypass it. Thread-safe.
//
// Errors may name the host, but never the rest of the URL or a header's value:
//   InvalidArgument    the URL, the method or a header is malformed
//   PermissionDenied   the policy allows none of the host's addresses
//   ResourceExhausted  the response is too long
//   DeadlineExceeded, Cancelled, and Unavailable for the rest
absl::StatusOr<HttpResponse> SendHttp(const HttpRequest& request, const AddressPolicy& policy,
                                      const std::stop_token& stop = {});

// The parts of a URL that hold no secret.
struct HttpOrigin {
  // The scheme, host and port, such as "https://example.com:8443".
  std::string text;
  // A name, or an IP address in standard notation without brackets.
  std::string host;
};

// Returns InvalidArgument unless `url` is a valid http or https URL. Does not resolve names.
absl::StatusOr<HttpOrigin> OriginOf(const std::string& url);

}  // namespace faultline
