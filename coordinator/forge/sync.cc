#include "coordinator/forge/sync.h"

#include <algorithm>
#include <map>

#include "coordinator/forge/keys.h"
#include "coordinator/forge/merged_fix.h"
#include "coordinator/forge/proposal.h"
#include "coordinator/forge/report.h"
#include "coordinator/memory/checks.h"
#include "coordinator/memory/events.h"
#include "coordinator/memory/feed.h"
#include "coordinator/memory/incidents.h"
#include "coordinator/memory/internal_jobs.h"
#include "coordinator/memory/keys.h"
#include "coordinator/memory/mergeability.h"
#include "coordinator/memory/records.h"

namespace faultline::coordinator {
namespace {

using github::v1::Pull;
using store::v1::ProposalRecord;
using store::v1::SyncRecord;

constexpr absl::Duration kMaxWaitForFix = absl::Hours(30 * 24);

// Checks belong to a commit, so of the pull requests that share a head only one can have them: the
// oldest, of those for the default branch if there are any.
std::map<std::string, const Pull*> ByHead(const std::vector<Pull>& pulls,
                                          const std::string& default_branch) {
  std::map<std::string, const Pull*> by_head;
  for (const Pull& pull : pulls) {
    if (pull.base().ref() == default_branch) by_head.emplace(pull.head().sha(), &pull);
  }
  for (const Pull& pull : pulls) by_head.emplace(pull.head().sha(), &pull);
  return by_head;
}

// A result for an earlier base, or from a user's own job, must not stay green.
v1::Checks WithRefusal(v1::Checks checks, const v1::KnownRepository& repository,
                       const std::string& base, const absl::Status& refusal) {
  const auto replace = [&](v1::Check& check) {
    if (checks.pull_request() != 0 && check.base() == base) return;
    check.set_state(v1::Check::STATE_BLOCKED);
    check.clear_job_id();
    check.clear_verdict();
    check.set_reason("It could not be started: " + MessageOf(refusal));
  };
  if (checks.pull_request() == 0) {
    checks.clear_guard();
    checks.clear_gate();
  }
  if (repository.tests() > 0) replace(*checks.mutable_guard());
  if (repository.gate()) replace(*checks.mutable_gate());
  return EvaluateChecks(std::move(checks), repository);
}

class Sync {
 public:
  Sync(const SyncTarget& target, const Reader& store, const Apply& apply, github::Session& session,
       const std::stop_token& stop)
      : tenant_(target.tenant),
        name_(target.repository),
        connection_(target.record.SerializeAsString()),
        caller_(ForgeCaller(tenant_)),
        store_(store),
        apply_(apply),
        checker_(session, target.slug, github::Purpose::kCheck, stop),
        proposer_(session, target.slug, github::Purpose::kPropose, stop) {}

  absl::Status Run() {
    ASSIGN_OR_RETURN(auto stored, GetRecord<SyncRecord>(store_, keys::Sync(tenant_, name_)));
    record_ = std::move(stored).value_or(SyncRecord());
    if (const absl::Status ended = TakeSteps(); !ended.ok()) problem_ = ended;

    const auto save = [this](Batch& batch, JobControl& /*jobs*/) {
      v1::ForgeRepository& repository = *record_.mutable_repository();
      *repository.mutable_sync_time() = ToProto(batch.now().wall);
      repository.set_problem(MessageOf(problem_));
      batch.Put(keys::Sync(tenant_, name_), record_);
      return absl::OkStatus();
    };
    RETURN_IF_ERROR(Change(save));
    return problem_;
  }

 private:
  absl::Status TakeSteps() {
    ASSIGN_OR_RETURN(const github::v1::Repository repository, checker_.Describe());
    ASSIGN_OR_RETURN(const std::vector<Pull> pulls, checker_.OpenPulls());
    record_.mutable_repository()->set_open_pull_requests(pulls.size());

    const std::map<std::string, const Pull*> by_head = ByHead(pulls, repository.default_branch());
    for (const auto& [head, pull] : by_head) {
      RETURN_IF_ERROR(Bear(CheckPull(*pull), fmt::format("pull request {}", pull->number())));
    }
    for (const auto& [head, digest] :
         std::map(record_.reported().begin(), record_.reported().end())) {
      if (by_head.contains(head)) continue;
      RETURN_IF_ERROR(Bear(SeeOff(head), fmt::format("commit {}", ShortId(head))));
    }
    RETURN_IF_ERROR(Bear(CheckHealth(repository.default_branch()), "the health check"));
    RETURN_IF_ERROR(FindFixes(pulls));

    ASSIGN_OR_RETURN(
        const auto proposals,
        GetRecords<ProposalRecord>(store_, {.prefix = keys::Proposals(tenant_, name_)}));
    for (const ProposalRecord& proposal : proposals) {
      RETURN_IF_ERROR(Bear(Offer(proposal), "the pull request for test " + proposal.test_id()));
    }
    return absl::OkStatus();
  }

  // Notes a step's problem, and returns it only if no other step could do better.
  absl::Status Bear(const absl::Status& status, std::string_view step) {
    if (github::PausedUntil(status) || absl::IsCancelled(status) ||
        absl::IsDeadlineExceeded(status)) {
      return status;
    }
    if (problem_.ok() || (IsTransient(status) && !IsTransient(problem_))) {
      problem_ = WithContext(status, step);
    }
    return absl::OkStatus();
  }

  // Nothing is changed on behalf of a connection that has since been replaced or ended.
  absl::Status Change(const JobEvent& change) {
    return apply_([&](Batch& batch, JobControl& jobs) {
      ASSIGN_OR_RETURN(const auto record, ActiveConnection(batch, tenant_));
      if (record && record->SerializeAsString() == connection_) return change(batch, jobs);
      return absl::CancelledError("the connection has changed");
    });
  }

  absl::StatusOr<std::optional<std::string>> TipOf(const std::string& branch) {
    if (!tips_.contains(branch)) {
      ASSIGN_OR_RETURN(std::optional<std::string> tip, checker_.TipOf(branch));
      tips_[branch] = std::move(tip);
    }
    return tips_[branch];
  }

  absl::Status CheckPull(const Pull& pull) {
    const std::string& head = pull.head().sha();
    ASSIGN_OR_RETURN(const std::optional<std::string> base, TipOf(pull.base().ref()));
    if (!base) return absl::NotFoundError("its base branch is gone");

    v1::Checks checks;
    absl::Status refusal;
    const auto start = [&](Batch& batch, JobControl& jobs) {
      refusal = StartPullRequestChecks(caller_, name_, pull.number(), *base, head, batch, jobs,
                                       /*again=*/false, pull.base().ref())
                    .status();
      if (IsStoreFailure(refusal)) return refusal;
      ASSIGN_OR_RETURN(const v1::KnownRepository known, RequireRepository(batch, tenant_, name_));
      ASSIGN_OR_RETURN(checks, ReadChecks(batch, tenant_, name_, head));
      if (!refusal.ok() || checks.pull_request() == 0) {
        checks = WithRefusal(std::move(checks), known, *base, refusal);
      }
      return absl::OkStatus();
    };
    RETURN_IF_ERROR(Change(start));
    RETURN_IF_ERROR(Tell(checks));
    return refusal;
  }

  // A commit that is no longer a head is followed until its checks end, or they would stay pending.
  absl::Status SeeOff(const std::string& commit) {
    ASSIGN_OR_RETURN(const v1::Checks checks, ReadChecks(store_, tenant_, name_, commit));
    // Without a job, the forge has been told of a refusal, and the stored result is an older one.
    const bool refused = record_.reported().at(commit).starts_with(kRefusedMark);
    absl::Status told = checks.pull_request() == 0 || refused ? absl::OkStatus() : Tell(checks);
    const bool running = checks.guard().state() == v1::Check::STATE_RUNNING ||
                         checks.gate().state() == v1::Check::STATE_RUNNING;
    if (told.ok() ? !running : !IsTransient(told)) record_.mutable_reported()->erase(commit);
    return told;
  }

  absl::Status Tell(const v1::Checks& checks) {
    const auto lacks_job = [](const v1::Check& check) {
      return check.state() != v1::Check::STATE_UNSPECIFIED && check.job_id().empty();
    };
    const std::string mark(lacks_job(checks.guard()) || lacks_job(checks.gate()) ? kRefusedMark
                                                                                 : "");
    const std::string digest = mark + Sha256(checks.SerializeAsString());
    std::string& reported = (*record_.mutable_reported())[checks.commit()];
    if (reported == digest) return absl::OkStatus();

    // Until both are told, it is not known what the forge shows.
    reported = mark;
    RETURN_IF_ERROR(TellOne({kGuardCheck, checks.commit(), checks.guard()}));
    RETURN_IF_ERROR(TellOne({kGateCheck, checks.commit(), checks.gate()}));
    reported = digest;
    return absl::OkStatus();
  }

  absl::Status TellOne(Report report) {
    if (report.check.state() == v1::Check::STATE_UNSPECIFIED) return absl::OkStatus();
    if (report.check.verdict() != v1::VERDICT_UNSPECIFIED) {
      const std::string key = keys::Job(ParseJobId(tenant_, report.check.job_id()));
      ASSIGN_OR_RETURN(const auto job, GetRecord<JobRecord>(store_, key));
      if (job) report.job = job->job();
    }
    return Publish(report, checker_);
  }

  absl::Status CheckHealth(const std::string& default_branch) {
    ASSIGN_OR_RETURN(const std::optional<std::string> tip, TipOf(default_branch));
    if (!tip) return absl::OkStatus();
    return Change([&](Batch& batch, JobControl& jobs) {
      return StartHealthCheck(caller_, name_, *tip, "push", batch, jobs).status();
    });
  }

  absl::Status FindFixes(const std::vector<Pull>& open) {
    std::map<std::string, uint32_t> waiting;
    const auto note = [&](std::string_view /*key*/, const v1::Incident& incident) {
      const uint32_t number = incident.fix().pull_request();
      if (incident.repository() == name_ && incident.fix().revision().empty() && number != 0 &&
          std::ranges::count(open, number, &Pull::number) == 0) {
        waiting[incident.id()] = number;
      }
      return true;
    };
    RETURN_IF_ERROR(ScanRecords<v1::Incident>(store_, {.prefix = keys::Incidents(tenant_)}, note));
    for (const auto& [id, number] : waiting) {
      RETURN_IF_ERROR(
          Bear(FindFix(id, number), fmt::format("pull request {} of incident {}", number, id)));
    }
    return absl::OkStatus();
  }

  absl::Status FindFix(const std::string& incident_id, uint32_t number) {
    ASSIGN_OR_RETURN(const std::optional<v1::IncidentFix> fix, MergedFix(number, checker_));
    if (!fix) return absl::OkStatus();
    v1::UpdateIncidentRequest request;
    request.set_id(incident_id);
    *request.mutable_fix() = *fix;
    return Change([&](Batch& batch, JobControl& /*jobs*/) {
      ASSIGN_OR_RETURN(const v1::Incident incident, RequireIncident(batch, tenant_, incident_id));
      // Someone may have given it another fix meanwhile.
      const bool waits =
          incident.fix().revision().empty() && incident.fix().pull_request() == number;
      return waits ? UpdateIncident(caller_, request, batch).status() : absl::OkStatus();
    });
  }

  absl::Status Offer(const ProposalRecord& record) {
    ASSIGN_OR_RETURN(const v1::MemoryTest test, RequireTest(store_, tenant_, record.test_id()));
    if (test.has_quarantine()) return absl::OkStatus();
    const auto files = DraftsOf(store_, tenant_, test.test());
    absl::StatusOr<Proposal> proposal =
        files.ok() ? Propose(test, *files, proposer_) : files.status();
    if (proposal.ok() && proposal->state == Proposal::State::kAwaitingFix) {
      if (Now().wall < FromProto(record.create_time()) + kMaxWaitForFix) return absl::OkStatus();
      proposal = BadInput("its fix has not reached the default branch");
    }

    std::optional<v1::Activity> event;
    if (absl::IsInvalidArgument(proposal.status())) {
      event = MakeActivity(test, "test.not_proposed",
                           fmt::format("gets no pull request: {}.", MessageOf(proposal.status())));
    } else if (!proposal.ok()) {
      return proposal.status();
    } else if (proposal->state == Proposal::State::kOpened) {
      event = MakeActivity(test, "test.proposed",
                           fmt::format("is offered in pull request {}: {}", proposal->pull.number(),
                                       Truncate(proposal->pull.html_url(), 500)));
    }
    return Change([&](Batch& batch, JobControl& /*jobs*/) {
      batch.Delete(keys::Proposal(tenant_, name_, record.test_id()));
      return event ? PublishActivity(batch, tenant_, *event) : absl::OkStatus();
    });
  }

  static constexpr std::string_view kRefusedMark = "refused:";

  const std::string& tenant_;
  const std::string& name_;
  const std::string connection_;
  const Caller caller_;
  const Reader& store_;
  const Apply& apply_;
  github::RepositoryApi checker_;
  github::RepositoryApi proposer_;

  SyncRecord record_;
  std::map<std::string, std::optional<std::string>> tips_;
  absl::Status problem_;
};

}  // namespace

bool IsTransient(const absl::Status& status) {
  return absl::IsUnavailable(status) || absl::IsDeadlineExceeded(status) ||
         absl::IsCancelled(status) || github::PausedUntil(status);
}

absl::Status Synchronize(const SyncTarget& target, const Reader& store, const Apply& apply,
                         github::Session& session, const std::stop_token& stop) {
  return Sync(target, store, apply, session, stop).Run();
}

}  // namespace faultline::coordinator
