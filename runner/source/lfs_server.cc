#include "runner/source/lfs_server.h"

#include <fcntl.h>
#include <re2/re2.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "common/clock.h"
#include "common/http_client/client.h"
#include "common/messages.h"
#include "common/text.h"
#include "faultline/lfs/v1/batch.pb.h"
#include "runner/source/access.h"
#include "runner/source/fetch.h"

namespace faultline::runner {
namespace {

constexpr const char* kLfsMediaType = "application/vnd.git-lfs+json";
constexpr absl::Duration kBatchTimeout = absl::Seconds(30);
// A download may be this large whatever the object's size, to allow for the body of an error or a
// redirect.
constexpr std::size_t kMaxErrorBytes = 64 << 10;
constexpr std::size_t kMaxServerMessageBytes = 200;

// Checks that the runner may read a URL. Returns the address of the repository that the URL belongs
// to, or else of the URL itself. The query is dropped, since it may hold a secret.
absl::StatusOr<git::Address> RequireAllowedUrl(const std::string& url,
                                               const SourceContext& context) {
  const std::string plain = url.substr(0, url.find('?'));
  ASSIGN_OR_RETURN(git::Address address, git::Address::Parse(plain));
  if (address.kind != git::Address::Kind::kHttps) return BadInput("{} is not HTTPS.", plain);
  if (const std::size_t end = address.path.find(".git/"); end != std::string::npos) {
    address.path.resize(end);
  }
  RETURN_IF_ERROR(RequireAllowed(address, context.options, context.task.tenant));
  return address;
}

absl::Status AddLogin(const git::Address& address, const SourceContext& context,
                      HttpRequest& request) {
  ASSIGN_OR_RETURN(const Login login, LoginFor(address, context));
  if (!login.password.empty()) {
    request.headers["Authorization"] =
        "Basic " + absl::Base64Escape(login.user + ":" + login.password);
  }
  return absl::OkStatus();
}

absl::Status CheckHttpStatus(const HttpResponse& response, const std::string& host) {
  if (response.ok()) return absl::OkStatus();
  const bool transient = response.status >= 500 || response.status == 429;
  return Error(transient ? absl::StatusCode::kUnavailable : absl::StatusCode::kInvalidArgument,
               "{} answered with the status {}.", host, response.status);
}

// Sends a request and follows redirects. A redirect to another host gets neither the login nor the
// headers that the LFS server supplied for the download.
absl::StatusOr<HttpResponse> SendToLfs(HttpRequest request, bool needs_login,
                                       const SourceContext& context) {
  request.ca_file = CaFileOf(context.options);
  ASSIGN_OR_RETURN(git::Address address, RequireAllowedUrl(request.url, context));
  if (needs_login) RETURN_IF_ERROR(AddLogin(address, context, request));

  const absl::Time deadline = SteadyNow() + request.timeout;
  for (int redirects = 0; redirects <= kMaxRedirects; ++redirects) {
    request.timeout = deadline - SteadyNow();
    ASSIGN_OR_RETURN(HttpResponse response,
                     SendHttp(request, AddressPolicy::Unrestricted(), context.task.stop));
    const std::string location = response.Header("location");
    if (response.status / 100 != 3 || location.empty()) {
      RETURN_IF_ERROR(CheckHttpStatus(response, address.host));
      return response;
    }
    request.url = location.starts_with('/') ? "https://" + address.host + location : location;
    const std::string host = address.host;
    ASSIGN_OR_RETURN(address, RequireAllowedUrl(request.url, context));
    if (address.host != host) {
      std::erase_if(request.headers,
                    [](const auto& header) { return header.second != kLfsMediaType; });
    }
    const Fd* file = request.response_file;
    if (file != nullptr &&
        (ftruncate(file->get(), 0) != 0 || lseek(file->get(), 0, SEEK_SET) < 0)) {
      return SystemError("empty a download");
    }
  }
  return BadInput("{} redirects more than {} times.", address.host, kMaxRedirects);
}

absl::StatusOr<LfsServer::Download> ToDownload(const lfs::v1::Object& object) {
  const auto action = object.actions().find("download");
  if (action == object.actions().end()) {
    return BadInput("The server offers no download: {}",
                    PrintableLine(Truncate(object.error().message(), kMaxServerMessageBytes)));
  }
  LfsServer::Download download = {.url = action->second.href(),
                                  .needs_login = !object.authenticated()};
  for (const auto& [name, value] : action->second.header()) {
    download.headers[name] = value;
    if (absl::EqualsIgnoreCase(name, "Authorization")) download.needs_login = false;
  }
  return download;
}

}  // namespace

LfsServer::LfsServer(const SourceContext& context, std::string endpoint)
    : context_(context),
      endpoint_(std::move(endpoint)),
      deadline_(SteadyNow() + context.options.fetch_timeout) {
  if (endpoint_.ends_with('/')) endpoint_.pop_back();
}

absl::StatusOr<std::map<std::string, absl::StatusOr<LfsServer::Download>>> LfsServer::Locate(
    const std::vector<git::LfsPointer>& objects) const {
  lfs::v1::BatchRequest batch;
  batch.set_operation("download");
  batch.add_transfers("basic");
  std::map<std::string, absl::StatusOr<Download>> downloads;
  for (const git::LfsPointer& object : objects) {
    lfs::v1::Object& wanted = *batch.add_objects();
    wanted.set_oid(object.oid);
    wanted.set_size(static_cast<double>(object.size));
    downloads[object.oid] = BadInput("The server's answer does not list it.");
  }
  HttpRequest request = {.method = "POST",
                         .url = endpoint_ + "/objects/batch",
                         .headers = {{"Accept", kLfsMediaType}, {"Content-Type", kLfsMediaType}},
                         .timeout = std::min(kBatchTimeout, deadline_ - SteadyNow())};
  ASSIGN_OR_RETURN(request.body, ToJson(batch));
  ASSIGN_OR_RETURN(const HttpResponse response,
                   SendToLfs(std::move(request), /*needs_login=*/true, context_));

  lfs::v1::BatchResponse answer;
  if (!FromJson(response.body, answer).ok()) {
    return BadInput("{} does not answer as a Git LFS server.", endpoint_);
  }
  for (const lfs::v1::Object& object : answer.objects()) {
    if (downloads.contains(object.oid())) downloads[object.oid()] = ToDownload(object);
  }
  return downloads;
}

absl::Status LfsServer::Get(const git::LfsPointer& object, const Download& download,
                            const fs::path& file) const {
  ASSIGN_OR_RETURN(const Fd output, Open(file, O_WRONLY | O_CREAT | O_EXCL));
  absl::Status sent =
      SendToLfs({.url = download.url,
                 .headers = download.headers,
                 .timeout = deadline_ - SteadyNow(),
                 .max_response_bytes = std::max<std::size_t>(object.size, kMaxErrorBytes),
                 .response_file = &output},
                download.needs_login, context_)
          .status();
  // ResourceExhausted means that the body was too long, so it counts as wrong content.
  if (!sent.ok() && !absl::IsResourceExhausted(sent)) return sent;
  if (sent.ok() && object.Matches(file)) return absl::OkStatus();
  return BadInput("What the server sent does not have the SHA-256 that the pointer gives.");
}

std::string DefaultLfsEndpoint(const git::Address& repository) {
  static const RE2 kAroundPath(R"(^/+|(\.git)?/*$)");
  const bool is_ssh = repository.kind == git::Address::Kind::kSsh;
  const std::string& host = is_ssh ? repository.host_without_port : repository.host;
  std::string path = repository.path;
  RE2::GlobalReplace(&path, kAroundPath, "");
  return fmt::format("https://{}/{}.git/info/lfs", host, path);
}

}  // namespace faultline::runner
