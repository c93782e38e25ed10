#include "coordinator/accounts/runners.h"

#include "common/ids.h"
#include "coordinator/accounts/audit.h"
#include "coordinator/accounts/names.h"
#include "coordinator/accounts/tokens.h"
#include "coordinator/store/pages.h"

namespace faultline::coordinator {
namespace {

constexpr std::size_t kLongestName = 200;

const std::string& OwnerOf(const v1::Enrolment& enrolment, const Caller& caller) {
  return enrolment.hosted() ? kHostedOwner : caller.tenant;
}

absl::StatusOr<v1::Runner> FindRunner(const Caller& caller, const std::string& id,
                                      const Reader& store) {
  for (const std::string& owner : OwnersFor(caller)) {
    ASSIGN_OR_RETURN(auto runner, GetRecord<v1::Runner>(store, keys::Runner(owner, id)));
    if (runner) return *std::move(runner);
  }
  return absl::NotFoundError("there is no such runner; `faultline runners list` shows them");
}

// Its sessions hear of the change at once.
absl::StatusOr<v1::Runner> SetState(v1::Runner runner, v1::Runner::State state,
                                    const Caller& caller, std::string_view verb, Turn& turn) {
  if (runner.state() != state) {
    runner.set_state(state);
    const std::string& owner = OwnerOf(runner.enrolment(), caller);
    turn.batch.Put(keys::Runner(owner, runner.id()), runner);
    RETURN_IF_ERROR(
        Audit(turn.batch, owner, caller, fmt::format("{} runner {}", verb, runner.id())));

    turn.fleet.SetDrained(runner.id(), state != v1::Runner::STATE_READY);
    for (const Holder& holder : turn.fleet.SessionsOf(runner.id())) turn.exchanges.Wake(holder);
  }
  turn.fleet.Describe(runner, turn.tasks);
  return runner;
}

}  // namespace

absl::StatusOr<v1::Token> CreateJoinToken(const Caller& caller,
                                          const v1::CreateJoinTokenRequest& request, Turn& turn) {
  v1::Token token;
  v1::Enrolment& enrolment = *token.mutable_enrolment();
  enrolment.set_hosted(request.enrolment().hosted());
  enrolment.set_pool(request.enrolment().pool().empty() ? "default" : request.enrolment().pool());
  RETURN_IF_ERROR(CheckName("pool", enrolment.pool()));
  if (enrolment.hosted() && !caller.is_operator()) {
    return absl::PermissionDeniedError("only an operator can add hosted runners");
  }
  ASSIGN_OR_RETURN(const absl::Duration lifetime,
                   LifetimeOr(request.has_lifetime() ? &request.lifetime() : nullptr,
                              request.reusable() ? absl::InfiniteDuration() : absl::Hours(1)));

  const std::string& owner = OwnerOf(enrolment, caller);
  v1::Token issued = IssueToken(turn.batch, caller, owner, token, lifetime);
  RETURN_IF_ERROR(
      Audit(turn.batch, owner, caller,
            fmt::format("created join token {} for the {} pool {}", issued.id(),
                        enrolment.hosted() ? "hosted" : "self-hosted", enrolment.pool())));
  return issued;
}

absl::StatusOr<v1::JoinResponse> Join(const Caller& caller, const v1::JoinRequest& request,
                                      Turn& turn) {
  if (request.name().size() > kLongestName) {
    return BadInput("a runner's name may be at most {} bytes", kLongestName);
  }
  v1::Runner runner;
  runner.set_id(Sha256(caller.entropy).substr(0, 12));
  runner.set_name(request.name());
  runner.set_state(v1::Runner::STATE_READY);
  *runner.mutable_enrolment() = caller.token.enrolment();
  *runner.mutable_join_time() = ToProto(turn.batch.now().wall);
  turn.batch.Put(keys::Runner(caller.tenant, runner.id()), runner);
  RETURN_IF_ERROR(Audit(turn.batch, caller.tenant, caller, "added runner " + runner.id()));

  v1::Token credential;
  credential.set_runner(runner.id());
  v1::JoinResponse response;
  response.set_runner_id(runner.id());
  response.set_credential(
      IssueToken(turn.batch, caller, caller.tenant, credential, absl::InfiniteDuration()).secret());
  *response.mutable_enrolment() = runner.enrolment();
  return response;
}

absl::StatusOr<v1::ListRunnersResponse> ListRunners(const Caller& caller,
                                                    const v1::ListRunnersRequest& request,
                                                    Turn& turn) {
  std::vector<Range> ranges;
  for (const std::string& owner : OwnersFor(caller))
    ranges.push_back({.prefix = keys::Runner(owner)});
  v1::ListRunnersResponse page;
  const auto add = [&](auto /*key*/, v1::Runner runner) {
    turn.fleet.Describe(runner, turn.tasks);
    const bool gone =
        runner.state() == v1::Runner::STATE_OFFLINE || runner.state() == v1::Runner::STATE_REVOKED;
    if (gone && !request.all()) return false;
    *page.add_runners() = std::move(runner);
    return true;
  };
  RETURN_IF_ERROR(FillPage<v1::Runner>(turn.batch, ranges, request, page, add));
  return page;
}

absl::StatusOr<v1::Runner> DrainRunner(const Caller& caller, const v1::DrainRunnerRequest& request,
                                       Turn& turn) {
  ASSIGN_OR_RETURN(v1::Runner runner, FindRunner(caller, request.id(), turn.batch));
  if (runner.state() == v1::Runner::STATE_REVOKED) {
    return absl::FailedPreconditionError("that runner has been revoked");
  }
  if (request.resume()) {
    return SetState(std::move(runner), v1::Runner::STATE_READY, caller, "resumed", turn);
  }
  return SetState(std::move(runner), v1::Runner::STATE_DRAINING, caller, "drained", turn);
}

absl::StatusOr<v1::Runner> RevokeRunner(const Caller& caller,
                                        const v1::RevokeRunnerRequest& request, Turn& turn) {
  ASSIGN_OR_RETURN(v1::Runner runner, FindRunner(caller, request.id(), turn.batch));
  for (const TaskId& task : turn.tasks.leases().HeldByRunner(runner.id())) {
    RETURN_IF_ERROR(turn.tasks.TakeBack(turn.batch, task));
  }
  return SetState(std::move(runner), v1::Runner::STATE_REVOKED, caller, "revoked", turn);
}

}  // namespace faultline::coordinator
