#include "coordinator/forge/github/session.h"

#include <google/protobuf/util/json_util.h>

#include "absl/strings/cord.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "common/clock.h"
#include "common/limits.h"
#include "common/messages.h"
#include "common/text.h"
#include "coordinator/forge/github/app_key.h"
#include "faultline/github/v1/rest.pb.h"

namespace faultline::github {
namespace {

using google::protobuf::Message;

// Later versions leave `merge_commit_sha` out of pull requests.
constexpr const char* kApiVersion = "2022-11-28";
constexpr absl::Duration kMinTokenLifetime = absl::Minutes(15);
constexpr std::size_t kMaxRememberedBytes = 4 * kMebibyte;
constexpr const char* kPausePayload = "faultline/paused-until";

absl::Status Paused(absl::Time until) {
  absl::Status status =
      Error(absl::StatusCode::kResourceExhausted, "the forge's rate limit holds until {}",
            absl::FormatTime("%H:%M:%S UTC", until, absl::UTCTimeZone()));
  const std::string payload = std::to_string(absl::ToUnixMicros(until));
  status.SetPayload(kPausePayload, absl::Cord(payload));
  return status;
}

absl::StatusCode CodeOf(int http_status) {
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

absl::Status Refusal(const HttpResponse& response, std::string_view what,
                     const std::string& token) {
  v1::Problem problem;
  FromJson(response.body, problem).IgnoreError();
  const std::string said = absl::StrReplaceAll(problem.message(), {{token, "***"}});
  return Error(CodeOf(response.status), "the forge answered {} with {}{}{}", what, response.status,
               said.empty() ? "" : ": ", Truncate(PrintableLine(said), 300));
}

absl::StatusOr<std::string> BodyOf(const Message& message) {
  google::protobuf::util::JsonPrintOptions options;
  options.preserve_proto_field_names = true;
  std::string json;
  if (google::protobuf::util::MessageToJsonString(message, &json, options).ok()) return json;
  return absl::FailedPreconditionError("a request to the forge cannot be written as JSON");
}

// The error leaves out what the parser says, which may quote a token.
absl::Status ParseAnswer(const std::string& body, std::string_view what, Message& answer) {
  const bool is_array = Trim(body).starts_with('[');
  answer.Clear();
  if (FromJson(is_array ? R"({"items":)" + body + "}" : body, answer).ok()) return absl::OkStatus();
  return Error(absl::StatusCode::kUnavailable, "the answer to {} is not that of GitHub's API",
               what);
}

v1::TokenRequest TokenRequestFor(const Slug& slug, Purpose purpose) {
  v1::TokenRequest request;
  request.add_repositories(slug.name);
  auto& permissions = *request.mutable_permissions();
  const char* level = purpose == Purpose::kPropose ? "write" : "read";
  permissions["contents"] = level;
  if (purpose != Purpose::kClone) permissions["pull_requests"] = level;
  if (purpose == Purpose::kCheck) permissions["checks"] = "write";
  return request;
}

}  // namespace

std::optional<absl::Time> PausedUntil(const absl::Status& status) {
  const auto payload = status.GetPayload(kPausePayload);
  int64_t microseconds = 0;
  if (!payload || !absl::SimpleAtoi(std::string(*payload), &microseconds)) return std::nullopt;
  return absl::FromUnixMicros(microseconds);
}

Session::Session(Login login, AddressPolicy policy, std::function<absl::Time()> wall_clock)
    : login_(std::move(login)), policy_(std::move(policy)), wall_clock_(std::move(wall_clock)) {}

absl::StatusOr<std::string> Session::WhoAmI(const std::stop_token& stop) {
  ASSIGN_OR_RETURN(const Bearer bearer, OwnBearer());
  v1::Account account;
  RETURN_IF_ERROR(Send(bearer, {login_.is_app() ? "/app" : "/user"}, account, stop).status());
  const std::string& name = login_.is_app() ? account.slug() : account.login();
  if (name.empty()) return absl::UnavailableError("the answer is not that of GitHub's API");
  return Truncate(name, 100);
}

absl::StatusOr<std::string> Session::CloneToken(const Slug& slug, const std::stop_token& stop) {
  if (!login_.is_app()) return absl::FailedPreconditionError("only an App has clone tokens");
  ASSIGN_OR_RETURN(Bearer bearer, BearerFor(slug, Purpose::kClone, stop));
  return std::move(bearer.token);
}

absl::StatusOr<bool> Session::SendFor(const Slug& slug, Purpose purpose, const Request& request,
                                      Message& answer, const std::stop_token& stop) {
  ASSIGN_OR_RETURN(Bearer bearer, BearerFor(slug, purpose, stop));
  absl::StatusOr<bool> result = Send(bearer, request, answer, stop);
  if (!login_.is_app() || !absl::IsUnauthenticated(result.status())) return result;

  // The repository's tokens were revoked early, as when the App is installed anew.
  {
    const absl::MutexLock lock(&mutex_);
    std::erase_if(tokens_, [&](const auto& entry) { return entry.first.first == slug.text(); });
  }
  ASSIGN_OR_RETURN(bearer, BearerFor(slug, purpose, stop));
  return Send(bearer, request, answer, stop);
}

absl::StatusOr<bool> Session::Send(const Bearer& bearer, const Request& request, Message& answer,
                                   const std::stop_token& stop) {
  const bool reads = request.method == "GET";
  const Remembered known = reads ? Recall(request.path) : Remembered();
  ASSIGN_OR_RETURN(const HttpResponse response, Exchange(bearer, request, known.etag, stop));
  if (response.status == 304 && !known.etag.empty() && answer.ParseFromString(known.message)) {
    return known.has_next_page;
  }

  const std::string what = request.method + " " + request.path.substr(0, request.path.find('?'));
  if (!response.ok()) return Refusal(response, what, bearer.token);
  RETURN_IF_ERROR(ParseAnswer(response.body, what, answer));
  const bool has_next_page = Contains(response.Header("link"), R"(rel="next")");
  if (reads) {
    Remember(request.path, {response.Header("etag"), answer.SerializeAsString(), has_next_page});
  }
  return has_next_page;
}

absl::StatusOr<HttpResponse> Session::Exchange(const Bearer& bearer, const Request& request,
                                               const std::string& etag,
                                               const std::stop_token& stop) {
  HttpRequest http = {.method = request.method,
                      .url = login_.api_url + request.path,
                      .headers = {{"Accept", "application/vnd.github+json"},
                                  {"Authorization", "Bearer " + bearer.token},
                                  {"X-GitHub-Api-Version", kApiVersion}},
                      .timeout = absl::Seconds(20),
                      .max_response_bytes = 32 * kMebibyte};
  if (!etag.empty()) http.headers["If-None-Match"] = etag;
  if (request.body != nullptr) {
    http.headers["Content-Type"] = "application/json";
    ASSIGN_OR_RETURN(http.body, BodyOf(*request.body));
  }

  // Asking for a token creates no content.
  const bool writes = request.body != nullptr && !request.path.starts_with("/app/");
  {
    const absl::MutexLock lock(&mutex_);
    const absl::Time now = wall_clock_();
    const absl::Time allowed = limits_[bearer.budget].Admit(writes, now);
    if (allowed > now) return Paused(allowed);
  }
  ASSIGN_OR_RETURN(HttpResponse response, SendHttp(http, policy_, stop));

  const absl::MutexLock lock(&mutex_);
  RateLimit& limit = limits_[bearer.budget];
  if (limit.Learn(response, wall_clock_())) return Paused(limit.paused_until());
  return response;
}

absl::StatusOr<Session::Bearer> Session::OwnBearer() const {
  if (!login_.is_app()) return Bearer{.token = login_.token};
  ASSIGN_OR_RETURN(std::string jwt, SignAsApp(login_.app_id, login_.private_key, wall_clock_()));
  return Bearer{.token = std::move(jwt)};
}

absl::StatusOr<Session::Bearer> Session::BearerFor(const Slug& slug, Purpose purpose,
                                                   const std::stop_token& stop) {
  if (!login_.is_app()) return OwnBearer();
  const std::pair key(slug.text(), purpose);
  {
    const absl::MutexLock lock(&mutex_);
    const auto found = tokens_.find(key);
    if (found != tokens_.end() && found->second.expiry > wall_clock_() + kMinTokenLifetime) {
      return found->second;
    }
  }

  ASSIGN_OR_RETURN(const Bearer app, OwnBearer());
  v1::Installation installation;
  const absl::Status found =
      Send(app, {fmt::format("/repos/{}/installation", slug.text())}, installation, stop).status();
  if (absl::IsNotFound(found)) {
    return Error(absl::StatusCode::kNotFound, "the App is not installed on {}", slug.text());
  }
  RETURN_IF_ERROR(found);

  const v1::TokenRequest wanted = TokenRequestFor(slug, purpose);
  const std::string path = fmt::format("/app/installations/{}/access_tokens", installation.id());
  v1::Token token;
  RETURN_IF_ERROR(Send(app, {path, "POST", &wanted}, token, stop).status());

  const absl::MutexLock lock(&mutex_);
  return tokens_[key] = {token.token(), installation.id(), FromProto(token.expires_at())};
}

Session::Remembered Session::Recall(const std::string& path) {
  const absl::MutexLock lock(&mutex_);
  const auto found = answers_.find(path);
  return found == answers_.end() ? Remembered() : found->second;
}

void Session::Remember(const std::string& path, Remembered answer) {
  if (answer.etag.empty()) return;
  const absl::MutexLock lock(&mutex_);
  remembered_bytes_ += path.size() + answer.etag.size() + answer.message.size();
  answers_[path] = std::move(answer);
  if (remembered_bytes_ > kMaxRememberedBytes) {
    answers_.clear();
    remembered_bytes_ = 0;
  }
}

}  // namespace faultline::github
