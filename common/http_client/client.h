// One HTTP request at a time, to http and https URLs only. Redirects are not followed.
#pragma once

#include <cstddef>
#include <map>
#include <stop_token>
#include <string>

#include "absl/time/time.h"
#include "common/files.h"
#include "common/http_client/address_policy.h"
#include "common/status.h"

namespace faultline {

struct HttpRequest {
  std::string method = "GET";
  std::string url;
  std::map<std::string, std::string> headers;
  std::string body;

  // For all of the exchange, from looking up the name to the last byte.
  absl::Duration timeout = absl::Seconds(30);
  // A longer body is an error, unless the caller is content with its start.
  std::size_t max_response_bytes = std::size_t{8} << 20;
  bool truncate_long_response = false;
  // If set, the body is written to this file, and the response has none.
  const Fd* response_file = nullptr;
  // Authorities to trust in place of the system's, as a PEM file.
  std::string ca_file;
};

struct HttpResponse {
  int status = 0;
  // Names are in lower case. The values of a repeated header are joined by commas.
  std::map<std::string, std::string> headers;
  std::string body;

  bool ok() const { return status >= 200 && status < 300; }
  // Empty if there is none.
  std::string Header(const std::string& lower_case_name) const;
};

// Any answer is a response, whatever its status. The policy is asked about each address just before
// connecting to it, so neither a name nor a spelling can get round it. Thread-safe.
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
  // "https://example.com:8443"
  std::string text;
  // A name, or an address in its standard spelling and without brackets.
  std::string host;
};

// Bad input unless SendHttp would take the URL. Looks up no name.
absl::StatusOr<HttpOrigin> OriginOf(const std::string& url);

}  // namespace faultline
