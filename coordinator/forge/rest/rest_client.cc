#include "coordinator/forge/rest/rest_client.h"

#include <google/protobuf/util/json_util.h>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "common/limits.h"
#include "common/messages.h"
#include "common/text.h"
#include "coordinator/forge/interface/errors.h"

namespace faultline::forge {
namespace {

using google::protobuf::Message;

constexpr std::size_t kMaxCacheBytes = 4 * kMebibyte;

absl::StatusCode CodeForHttpStatus(int http_status) {
  switch (http_status) {
    case 401:
      return absl::StatusCode::kUnauthenticated;
    case 403:
      return absl::StatusCode::kPermissionDenied;
    case 404:
      return absl::StatusCode::kNotFound;
    default:
      return http_status >= 500 ? absl::StatusCode::kUnavailable
                                : absl::StatusCode::kFailedPrecondition;
  }
}

absl::StatusOr<std::string> EncodeRequest(const Message& message) {
  google::protobuf::util::JsonPrintOptions options;
  options.preserve_proto_field_names = true;
  std::string json;
  if (google::protobuf::util::MessageToJsonString(message, &json, options).ok()) return json;
  return absl::FailedPreconditionError("a request to the forge cannot be written as JSON");
}

// The error omits the parser's message, which may quote a token.
absl::Status ParseResponse(const std::string& body, std::string_view operation, Message& response) {
  const bool is_array = Trim(body).starts_with('[');
  response.Clear();
  if (FromJson(is_array ? R"({"items":)" + body + "}" : body, response).ok()) {
    return absl::OkStatus();
  }
  return Error(absl::StatusCode::kUnavailable, "the response to {} is not that of a forge's API",
               operation);
}

}  // namespace

absl::StatusOr<bool> RestClient::Send(const BearerToken& token, const RestRequest& request,
                                      Message& response, const std::stop_token& stop) {
  const bool is_get = request.method == "GET";
  const CachedResponse cached = is_get ? FindInCache(request.path) : CachedResponse();
  ASSIGN_OR_RETURN(const HttpResponse http, SendWithinRateLimit(token, request, cached.etag, stop));
  if (http.status == 304 && !cached.etag.empty() && response.ParseFromString(cached.message)) {
    return cached.has_next_page;
  }

  const std::string operation =
      request.method + " " + request.path.substr(0, request.path.find('?'));
  if (!http.ok()) {
    const std::string reason =
        absl::StrReplaceAll(dialect_.parse_error(http.body), {{token.secret, "***"}});
    return Error(CodeForHttpStatus(http.status), "the forge answered {} with {}{}{}", operation,
                 http.status, reason.empty() ? "" : ": ", Truncate(PrintableLine(reason), 300));
  }
  RETURN_IF_ERROR(ParseResponse(http.body, operation, response));
  const bool has_next_page = Contains(http.Header("link"), R"(rel="next")");
  if (is_get) {
    AddToCache(request.path, {http.Header("etag"), response.SerializeAsString(), has_next_page});
  }
  return has_next_page;
}

absl::StatusOr<HttpResponse> RestClient::SendWithinRateLimit(const BearerToken& token,
                                                             const RestRequest& request,
                                                             const std::string& etag,
                                                             const std::stop_token& stop) {
  HttpRequest http = {.method = request.method,
                      .url = api_url_ + request.path,
                      .headers = dialect_.headers,
                      .timeout = absl::Seconds(20),
                      .max_response_bytes = 32 * kMebibyte};
  http.headers["Authorization"] = "Bearer " + token.secret;
  if (!etag.empty()) http.headers["If-None-Match"] = etag;
  if (request.body != nullptr) {
    http.headers["Content-Type"] = "application/json";
    ASSIGN_OR_RETURN(http.body, EncodeRequest(*request.body));
  }

  const bool is_write = request.body != nullptr && !request.exempt_from_write_limit;
  {
    const absl::MutexLock lock(&mutex_);
    const absl::Time now = options_.wall_clock();
    const absl::Time allowed = LimiterFor(token).Admit(is_write, now);
    if (allowed > now) return RateLimitError(allowed);
  }
  ASSIGN_OR_RETURN(HttpResponse response, SendHttp(http, options_.address_policy, stop));

  const absl::MutexLock lock(&mutex_);
  RateLimiter& limiter = LimiterFor(token);
  if (limiter.RecordResponse(response, options_.wall_clock())) {
    return RateLimitError(limiter.paused_until());
  }
  return response;
}

RateLimiter& RestClient::LimiterFor(const BearerToken& token) {
  return limiters_.try_emplace(token.rate_limit_id, dialect_.max_writes_per_minute).first->second;
}

RestClient::CachedResponse RestClient::FindInCache(const std::string& path) {
  const absl::MutexLock lock(&mutex_);
  const auto found = cache_.find(path);
  return found == cache_.end() ? CachedResponse() : found->second;
}

void RestClient::AddToCache(const std::string& path, CachedResponse response) {
  if (response.etag.empty()) return;
  const absl::MutexLock lock(&mutex_);
  cache_bytes_ += path.size() + response.etag.size() + response.message.size();
  cache_[path] = std::move(response);
  if (cache_bytes_ > kMaxCacheBytes) {
    cache_.clear();
    cache_bytes_ = 0;
  }
}

std::string EscapePath(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    const bool plain = absl::ascii_isalnum(c) || Contains("-._~/", {&c, 1});
    escaped += plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return escaped;
}

}  // namespace faultline::forge
