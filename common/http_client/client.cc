#include "common/http_client/client.h"

#include <curl/curl.h>
#include <netdb.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <string_view>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "common/clock.h"
#include "common/text.h"
#include "common/url/url.h"

namespace faultline {
namespace {

constexpr std::size_t kMaxHeaderBytes = std::size_t{256} << 10;

template <auto kFree>
struct Deleter {
  void operator()(auto* handle) const { kFree(handle); }
};
using Easy = std::unique_ptr<CURL, Deleter<curl_easy_cleanup>>;
using Multi = std::unique_ptr<CURLM, Deleter<curl_multi_cleanup>>;
using HeaderList = std::unique_ptr<curl_slist, Deleter<curl_slist_free_all>>;

// The state of one request, which libcurl's callbacks share.
struct Transfer {
  const HttpRequest& request;
  const AddressPolicy& policy;
  HttpResponse response;
  std::size_t header_bytes = 0;
  std::size_t body_bytes = 0;
  absl::Status write_error;
  bool body_too_long = false;
  bool refused_an_address = false;
  bool allowed_an_address = false;
  std::array<char, CURL_ERROR_SIZE> error{};
};

std::optional<IpAddress> AddressOf(const curl_sockaddr& peer) {
  std::array<char, NI_MAXHOST> text{};
  if (getnameinfo(&peer.addr, peer.addrlen, text.data(), text.size(), nullptr, 0, NI_NUMERICHOST) !=
      0) {
    return std::nullopt;
  }
  return ParseIpAddress(text.data());
}

curl_socket_t OpenSocket(void* context, curlsocktype /*purpose*/, curl_sockaddr* peer) {
  Transfer& transfer = *static_cast<Transfer*>(context);
  const std::optional<IpAddress> address = AddressOf(*peer);
  if (!(address ? transfer.policy.Allows(*address) : transfer.policy.unrestricted())) {
    transfer.refused_an_address = true;
    return CURL_SOCKET_BAD;
  }
  transfer.allowed_an_address = true;
  return socket(peer->family, peer->socktype | SOCK_CLOEXEC, peer->protocol);
}

std::size_t OnHeader(char* bytes, std::size_t /*one*/, std::size_t size, void* context) {
  Transfer& transfer = *static_cast<Transfer*>(context);
  transfer.header_bytes += size;
  if (transfer.header_bytes > kMaxHeaderBytes) return CURL_WRITEFUNC_ERROR;

  const std::string_view line(bytes, size);
  if (line.starts_with("HTTP/")) {
    // Any earlier headers belonged to an interim (1xx) response.
    transfer.response.headers.clear();
  } else if (const std::size_t colon = line.find(':'); colon != std::string_view::npos) {
    const std::string name = absl::AsciiStrToLower(std::string(line.substr(0, colon)));
    std::string& value = transfer.response.headers[name];
    value.append(value.empty() ? "" : ", ").append(Trim(line.substr(colon + 1)));
  }
  return size;
}

std::size_t OnBody(char* bytes, std::size_t /*one*/, std::size_t size, void* context) {
  Transfer& transfer = *static_cast<Transfer*>(context);
  const std::size_t remaining = transfer.request.max_response_bytes - transfer.body_bytes;
  const std::string_view taken(bytes, std::min(size, remaining));
  transfer.body_bytes += taken.size();
  if (transfer.request.response_file == nullptr) {
    transfer.response.body.append(taken);
  } else {
    transfer.write_error = WriteAll(*transfer.request.response_file, taken);
  }
  transfer.body_too_long = size > remaining;
  return transfer.body_too_long || !transfer.write_error.ok() ? CURL_WRITEFUNC_ERROR : size;
}

bool IsToken(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) {
    return absl::ascii_isalnum(c) || c == '-' || c == '_';
  });
}

absl::StatusOr<HeaderList> ListHeaders(const HttpRequest& request) {
  // Suppress Expect, or a large body would wait for a "100 Continue" that few servers send.
  HeaderList list(curl_slist_append(nullptr, "Expect:"));
  for (const auto& [name, value] : request.headers) {
    if (!IsToken(name) || std::ranges::any_of(value, absl::ascii_iscntrl)) {
      return BadInput("the header '{}' holds a character that HTTP forbids", PrintableLine(name));
    }
    list.reset(curl_slist_append(list.release(), fmt::format("{}: {}", name, value).c_str()));
  }
  return list;
}

// NOLINTBEGIN(google-runtime-int): libcurl takes and gives numbers as long.
void Configure(CURL* easy, const HeaderList& headers, Transfer& transfer) {
  const HttpRequest& request = transfer.request;
  curl_easy_setopt(easy, CURLOPT_URL, request.url.c_str());
  curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(easy, CURLOPT_CUSTOMREQUEST, request.method.c_str());
  curl_easy_setopt(easy, CURLOPT_USERAGENT, "faultline");
  curl_easy_setopt(easy, CURLOPT_HTTPHEADER, headers.get());
  if (request.method == "HEAD") {
    curl_easy_setopt(easy, CURLOPT_NOBODY, 1L);
  } else if (request.method != "GET") {
    curl_easy_setopt(easy, CURLOPT_POSTFIELDSIZE_LARGE, curl_off_t(request.body.size()));
    curl_easy_setopt(easy, CURLOPT_POSTFIELDS, request.body.data());
  }
  if (!request.ca_file.empty()) {
    curl_easy_setopt(easy, CURLOPT_CAINFO, request.ca_file.c_str());
    curl_easy_setopt(easy, CURLOPT_CAPATH, nullptr);
  }
  // Use no proxy, because the policy would then check the proxy's address and not the server's.
  if (!transfer.policy.unrestricted()) curl_easy_setopt(easy, CURLOPT_PROXY, "");

  // To libcurl, 0 means no limit.
  const long milliseconds = std::max<long>(1, absl::ToInt64Milliseconds(request.timeout));
  curl_easy_setopt(easy, CURLOPT_TIMEOUT_MS, milliseconds);
  curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
  // Do not wait for a slow DNS lookup at cleanup, because that could exceed the timeout.
  curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);

  curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, transfer.error.data());
  curl_easy_setopt(easy, CURLOPT_OPENSOCKETFUNCTION, OpenSocket);
  curl_easy_setopt(easy, CURLOPT_OPENSOCKETDATA, &transfer);
  curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, OnHeader);
  curl_easy_setopt(easy, CURLOPT_HEADERDATA, &transfer);
  curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, OnBody);
  curl_easy_setopt(easy, CURLOPT_WRITEDATA, &transfer);
}

int StatusOf(CURL* easy) {
  long status = 0;
  curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &status);
  return static_cast<int>(status);
}
// NOLINTEND(google-runtime-int)

// Like curl_easy_perform, but returns as soon as a stop is requested.
CURLcode Perform(CURL* easy, const std::stop_token& stop) {
  const Multi multi(curl_multi_init());
  if (!multi || curl_multi_add_handle(multi.get(), easy) != CURLM_OK) return CURLE_FAILED_INIT;
  const absl::Cleanup remove = [&] { curl_multi_remove_handle(multi.get(), easy); };
  const std::stop_callback wake(stop, [&multi] { curl_multi_wakeup(multi.get()); });

  constexpr int kMaxPollMs = 1000;
  while (!stop.stop_requested()) {
    int count = 0;
    if (curl_multi_perform(multi.get(), &count) != CURLM_OK) return CURLE_FAILED_INIT;
    if (const CURLMsg* done = curl_multi_info_read(multi.get(), &count)) return done->data.result;
    curl_multi_poll(multi.get(), nullptr, 0, kMaxPollMs, nullptr);
  }
  return CURLE_ABORTED_BY_CALLBACK;
}

absl::Status ToStatus(CURLcode code, const Transfer& transfer, const std::string& host) {
  using enum absl::StatusCode;
  RETURN_IF_ERROR(transfer.write_error);
  if (code == CURLE_OK || (transfer.body_too_long && transfer.request.truncate_long_response)) {
    return absl::OkStatus();
  }
  if (code == CURLE_ABORTED_BY_CALLBACK)
    return Error(kCancelled, "the call to {} was stopped", host);
  if (transfer.refused_an_address && !transfer.allowed_an_address) {
    return Error(kPermissionDenied, "{} has no public address, and the operator has not allowed it",
                 host);
  }
  if (code == CURLE_WRITE_ERROR) return Error(kResourceExhausted, "{}'s answer is too long", host);
  if (code == CURLE_OPERATION_TIMEDOUT) {
    return Error(kDeadlineExceeded, "{} did not answer within {}", host,
                 HumanDuration(transfer.request.timeout));
  }
  const char* cause = transfer.error[0] != '\0' ? transfer.error.data() : curl_easy_strerror(code);
  return Error(kUnavailable, "cannot reach {}: {}", host, PrintableLine(cause));
}

}  // namespace

absl::StatusOr<HttpOrigin> OriginOf(const std::string& url) {
  const absl::StatusOr<Url> parsed = ParseUrl(url);
  if (!parsed.ok() || (parsed->scheme != "http" && parsed->scheme != "https")) {
    return BadInput("the URL is not a valid http:// or https:// one");
  }
  const std::string port = parsed->port.empty() ? "" : ":" + parsed->port;
  return HttpOrigin{.text = PrintableLine(parsed->scheme + "://" + parsed->host + port),
                    .host = PrintableLine(parsed->BareHost())};
}

absl::StatusOr<HttpResponse> SendHttp(const HttpRequest& request, const AddressPolicy& policy,
                                      const std::stop_token& stop) {
  static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  ASSIGN_OR_RETURN(const HttpOrigin origin, OriginOf(request.url));
  if (!IsToken(request.method)) return BadInput("the HTTP method is malformed");
  ASSIGN_OR_RETURN(const HeaderList headers, ListHeaders(request));

  Transfer transfer = {.request = request, .policy = policy};
  const Easy easy(started == CURLE_OK ? curl_easy_init() : nullptr);
  if (!easy || !headers) return absl::UnavailableError("cannot start libcurl");
  Configure(easy.get(), headers, transfer);
  RETURN_IF_ERROR(ToStatus(Perform(easy.get(), stop), transfer, origin.host));
  transfer.response.status = StatusOf(easy.get());
  return std::move(transfer.response);
}

}  // namespace faultline
