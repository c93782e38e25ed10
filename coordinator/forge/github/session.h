#pragma once

#include <google/protobuf/message.h>

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "common/http_client/client.h"
#include "coordinator/forge/github/rate_limit.h"

namespace faultline::github {

// Either an App's id and key, or a token.
struct Login {
  // Without a final slash.
  std::string api_url;
  uint32_t app_id = 0;
  std::string private_key;
  std::string token;

  bool is_app() const { return app_id != 0; }
  bool is_gitea() const { return api_url.ends_with("/api/v1"); }
  bool operator==(const Login&) const = default;
};

// `OWNER/NAME`.
struct Slug {
  std::string owner;
  std::string name;

  std::string text() const { return owner + "/" + name; }
};

// What an App's token is for. It gets the permissions for that alone, in one repository.
enum class Purpose { kClone, kCheck, kPropose };

// When to try again, if the error is that of a rate limit.
std::optional<absl::Time> PausedUntil(const absl::Status& status);

// One login's dealings with a forge: its tokens, its rate limits and the answers that it may reuse.
// Thread-safe. No error holds a secret:
//   NotFound            404
//   Unauthenticated     401
//   PermissionDenied    403, or an address that the policy forbids
//   ResourceExhausted   a rate limit. Nothing is sent until it has passed.
//   FailedPrecondition  any other refusal
//   Unavailable         5xx, or an answer that is not the API's; and those of SendHttp
class Session {
 public:
  Session(Login login, AddressPolicy policy, std::function<absl::Time()> wall_clock);

  const Login& login() const { return login_; }

  // The App's name or the token's user, as the forge knows it.
  absl::StatusOr<std::string> WhoAmI(const std::stop_token& stop);

  // For an App only: a token that can just read this repository, for 15 minutes at least.
  absl::StatusOr<std::string> CloneToken(const Slug& slug, const std::stop_token& stop);

 private:
  // It alone can send requests, so its methods are all that can be done to a repository.
  friend class RepositoryApi;

  struct Request {
    std::string path;
    std::string method = "GET";
    const google::protobuf::Message* body = nullptr;
  };

  struct Bearer {
    std::string token;
    // Whose rate limit it draws on: an installation's id, or 0 for the login's own.
    uint64_t budget = 0;
    absl::Time expiry = absl::InfiniteFuture();
  };

  // An answer that need not be sent again while its ETag holds. Such requests are free.
  struct Remembered {
    std::string etag;
    std::string message;
    bool has_next_page = false;
  };

  // These fill in `answer`, and return whether it has a next page.
  absl::StatusOr<bool> SendFor(const Slug& slug, Purpose purpose, const Request& request,
                               google::protobuf::Message& answer, const std::stop_token& stop);
  absl::StatusOr<bool> Send(const Bearer& bearer, const Request& request,
                            google::protobuf::Message& answer, const std::stop_token& stop);

  absl::StatusOr<HttpResponse> Exchange(const Bearer& bearer, const Request& request,
                                        const std::string& etag, const std::stop_token& stop);
  absl::StatusOr<Bearer> OwnBearer() const;
  absl::StatusOr<Bearer> BearerFor(const Slug& slug, Purpose purpose, const std::stop_token& stop);
  Remembered Recall(const std::string& path);
  void Remember(const std::string& path, Remembered answer);

  const Login login_;
  const AddressPolicy policy_;
  const std::function<absl::Time()> wall_clock_;

  absl::Mutex mutex_;
  std::map<std::pair<std::string, Purpose>, Bearer> tokens_ ABSL_GUARDED_BY(mutex_);
  std::map<uint64_t, RateLimit> limits_ ABSL_GUARDED_BY(mutex_);
  std::map<std::string, Remembered> answers_ ABSL_GUARDED_BY(mutex_);
  std::size_t remembered_bytes_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace faultline::github
