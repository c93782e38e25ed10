#include "tests/fuzz/coordinator/tenant_client.h"

#include "common/capabilities.h"
#include "tests/fuzz/coordinator/invariants.h"

namespace faultline::fuzz {
namespace {

constexpr uint32_t kSlots = 16;
constexpr int kMaxExchanges = 1000;

}  // namespace

absl::StatusOr<std::unique_ptr<Message>> TenantClient::Call(const Message& request) {
  using coordinator::Access;
  const Access access = MethodFor(request).access;
  coordinator::Credentials credentials = {.token = tokens_.admin_token, .tenant = tokens_.tenant};
  if (access == Access::kOperator) credentials.token = tokens_.operator_token;
  if (access == Access::kJoinToken) credentials.token = tokens_.join_token;
  if (access == Access::kRunner) credentials.token = tokens_.runner_token;

  ASSIGN_OR_RETURN(std::unique_ptr<Message> response, coordinator_.Call(credentials, request));
  if (const auto* exchange = dynamic_cast<const v1::ExchangeResponse*>(response.get())) {
    grants_ = ToVector(exchange->grants());
    for (const v1::Grant& grant : grants_) {
      Expect(grant.lease().tenant() == tokens_.tenant, "a runner gets only its tenant's tasks");
    }
  }
  return response;
}

v1::ExchangeRequest TenantClient::NextExchange(const Edit& edit) {
  static const std::vector<std::string> capabilities = KnownCapabilities();
  v1::ExchangeRequest request;
  request.set_session_id(kSession);
  request.set_sequence(++sequence_);
  // An exchange with a profile or a completion is answered immediately.
  if (grants_.empty()) {
    request.mutable_profile()->set_slots(kSlots);
    request.mutable_profile()->mutable_capabilities()->Assign(capabilities.begin(),
                                                              capabilities.end());
    request.mutable_profile()->add_capabilities(std::string(kModelCapability));
  }
  for (const v1::Grant& grant : grants_) {
    v1::Completion& completion = *request.add_completions();
    *completion.mutable_lease() = grant.lease();
    *completion.mutable_result() = repository_.Answer(grant.task());
    completion.mutable_sandbox_time()->set_seconds(1);
    if (edit) edit(grant.task(), *completion.mutable_result());
  }
  return request;
}

void TenantClient::CompleteAllTasks(const Edit& edit) {
  for (int exchanges = 0; exchanges < kMaxExchanges; ++exchanges) {
    // After a refusal, answer the same tasks again from a fresh model.
    const bool answered = Call(NextExchange(edit)).ok();
    if (!answered) repository_ = {};
    if (grants_.empty() && answered) return;
  }
  Expect(false, "every job ends");
}

}  // namespace faultline::fuzz
