#include "coordinator/forge/webhook.h"

#include "absl/strings/match.h"
#include "common/crypto/hmac.h"
#include "common/messages.h"
#include "coordinator/accounts/names.h"
#include "coordinator/forge/connection.h"
#include "coordinator/forge/keys.h"
#include "coordinator/memory/checks.h"
#include "faultline/github/v1/rest.pb.h"

namespace faultline::coordinator {
namespace {

constexpr absl::Duration kRedeliveryWindow = absl::Hours(72);
constexpr std::size_t kMaxDeliveryIdBytes = 100;

absl::StatusOr<ForgeRecord> Authenticated(const Reader& store, const HttpPost& post) {
  std::optional<ForgeRecord> record;
  if (CheckName("tenant", post.path).ok()) {
    ASSIGN_OR_RETURN(record, ActiveConnection(store, post.path));
  }
  const std::string secret = record ? record->webhook_secret() : "";
  const bool signed_so = ConstantTimeEquals(post.Header("x-hub-signature-256"),
                                            "sha256=" + HmacSha256(secret, post.body));
  if (signed_so && !secret.empty()) return *std::move(record);
  return absl::UnauthenticatedError("the signature is not that of this tenant's webhook secret");
}

// Only where the forge had asked for the checks, and against the same base.
absl::Status Rerun(const Hint& hint, Batch& batch, JobControl& jobs) {
  ASSIGN_OR_RETURN(const v1::Checks checks,
                   ReadChecks(batch, hint.tenant, hint.repository, hint.rerun));
  if (checks.pull_request() == 0) return absl::OkStatus();
  const std::string& base = checks.has_guard() ? checks.guard().base() : checks.gate().base();
  return StartPullRequestChecks(ForgeCaller(hint.tenant), hint.repository, checks.pull_request(),
                                base, hint.rerun, batch, jobs, /*again=*/true, checks.base_branch())
      .status();
}

}  // namespace

absl::StatusOr<Hint> ReadWebhook(const Reader& store, const HttpPost& post) {
  ASSIGN_OR_RETURN(const ForgeRecord record, Authenticated(store, post));
  Hint hint = {.tenant = post.path, .delivery = post.Header("x-github-delivery")};
  if (hint.delivery.empty() || hint.delivery.size() > kMaxDeliveryIdBytes) {
    return BadInput("X-GitHub-Delivery must hold 1 to {} bytes", kMaxDeliveryIdBytes);
  }
  github::v1::Event event;
  if (!FromJson(post.body, event).ok()) {
    return BadInput("the body is no event in JSON; set the content type to application/json");
  }

  const std::string type = post.Header("x-github-event");
  if (event.action() == "rerequested") {
    hint.rerun =
        type == "check_run" ? event.check_run().head_sha() : event.check_suite().head_sha();
  }
  if (type != "push" && type != "pull_request" && hint.rerun.empty()) return hint;

  ASSIGN_OR_RETURN(const auto names,
                   ListCoveredRepositories(store, hint.tenant, record.connection()));
  for (const std::string& name : names) {
    const std::optional<github::Slug> slug = PathOnForge(record.connection(), name);
    if (slug && absl::EqualsIgnoreCase(slug->text(), event.repository().full_name())) {
      hint.repository = name;
    }
  }
  return hint;
}

absl::StatusOr<bool> TakeHint(const Hint& hint, Batch& batch, JobControl& jobs) {
  const std::string key = keys::ForgeDelivery(hint.tenant, hint.delivery);
  ASSIGN_OR_RETURN(const std::optional<std::string> seen, batch.Get(key));
  if (seen) return false;
  ASSIGN_OR_RETURN(const std::optional<ForgeRecord> record, ActiveConnection(batch, hint.tenant));
  if (!record) return absl::UnauthenticatedError("the tenant's connection has just ended");

  if (!hint.rerun.empty()) RETURN_IF_ERROR(Rerun(hint, batch, jobs));
  RETURN_IF_ERROR(RequestSync(batch, hint.tenant, hint.repository));
  batch.Put(key, ToProto(batch.now().wall));
  return true;
}

absl::Status ForgetOldDeliveries(Batch& batch, const std::string& tenant) {
  using google::protobuf::Timestamp;
  std::vector<std::string> old;
  const auto note = [&](std::string_view key, const Timestamp& time) {
    if (FromProto(time) + kRedeliveryWindow < batch.now().wall) old.emplace_back(key);
    return true;
  };
  RETURN_IF_ERROR(ScanRecords<Timestamp>(batch, {.prefix = keys::ForgeDelivery(tenant)}, note));
  for (std::string& key : old) batch.Delete(std::move(key));
  return absl::OkStatus();
}

}  // namespace faultline::coordinator
