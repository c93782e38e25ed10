// Webhooks and token logins, for GitHub and the forges that copy its API.
#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <utility>

#include "coordinator/forge/github/compatible/compatible_repository.h"
#include "coordinator/forge/interface/forge.h"
#include "coordinator/forge/rest/rest_client.h"

namespace faultline::github {

// A forge that signs and formats its webhooks as GitHub does.
class CompatibleForge : public forge::Forge {
 public:
  using Forge::Forge;

  bool VerifyWebhook(const HttpPost& post, const std::string& secret) const final;
  absl::StatusOr<forge::WebhookEvent> ParseWebhook(const HttpPost& post) const final;
};

// Returns GitHub's request headers, write limit and error format.
forge::RestDialect GitHubDialect();

// Returns the account name that a forge's response gave, cut to a safe length. Returns Unavailable
// if the name is empty.
absl::StatusOr<std::string> CheckAccountName(const std::string& name);

// A session that sends a user's access token with every request.
class TokenClient final : public forge::Client {
 public:
  using RepositoryFactory =
      std::function<std::unique_ptr<forge::RepositoryClient>(std::string path, Transport)>;

  TokenClient(forge::Login login, forge::ClientOptions options, RepositoryFactory new_repository);

  absl::StatusOr<std::string> GetAccountName(const std::stop_token& stop) override;
  absl::StatusOr<forge::CloneCredential> IssueCloneCredential(const std::string& path,
                                                              const std::stop_token& stop) override;
  std::unique_ptr<forge::RepositoryClient> OpenRepository(const std::string& path,
                                                          forge::Access access,
                                                          std::stop_token stop) override;

 private:
  const forge::BearerToken token_;
  const RepositoryFactory new_repository_;
  forge::RestClient rest_;
};

}  // namespace faultline::github
