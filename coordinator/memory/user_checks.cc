#include "coordinator/memory/user_checks.h"

#include <algorithm>

#include "coordinator/accounts/embedded_caller.h"
#include "coordinator/store/records.h"
#include "proof/rules.h"

namespace faultline::coordinator {
namespace {

// True if a commit's check with this verdict allows a merge.
bool IsPassing(v1::Verdict verdict) {
  return verdict == v1::VERDICT_SAFE || verdict == v1::VERDICT_PASSED ||
         verdict == v1::VERDICT_SKIPPED;
}

// True if the job came from a `faultline` command that runs its own coordinator, without a server.
bool IsEmbedded(const v1::Job& job) {
  return job.submitter() == EmbeddedCaller().name;
}

// Names a setting in which the job differs from the job that the coordinator itself would start for
// the check. Empty if there is none.
std::string_view ChosenSetting(const v1::Job& job, const v1::KnownRepository& repository) {
  const v1::JobSpec& spec = job.spec();
  if (!spec.command().env().empty()) return "variables";
  v1::TestCommand command = spec.command();
  // The directory is only where the command was typed. No check uses it.
  command.clear_directory();
  if (command.ByteSizeLong() > 0) return "command settings";
  if (spec.has_project()) return "project settings";
  if (!spec.pool().empty() && spec.pool() != repository.pool()) return "pool";
  if (!spec.labels().empty() || (!spec.session_id().empty() && !IsEmbedded(job))) return "runner";
  return "";
}

bool BaseWasDefaultTip(const JobRecords& job) {
  return std::ranges::any_of(job.tasks, [](const TaskRecord& task) {
    return task.result().inspect().change().base_is_default_tip();
  });
}

absl::StatusOr<bool> IsByAdmin(const v1::Job& job, const Reader& reader) {
  const std::vector<std::string_view> name = Split(job.submitter(), '/');
  if (name.size() != 2) return false;
  ASSIGN_OR_RETURN(const auto user, GetRecord<v1::User>(reader, keys::User(name[0], name[1])));
  return user ? user->role() >= v1::ROLE_ADMIN : IsEmbedded(job);
}

// True if the commit's check (its recorded pre-merge result) comes from another job, and that job
// has not passed. This holds even if the check does not block merging, or a user has allowed the
// merge anyway.
bool IsBlockedByAnotherJob(const v1::Check& check, const v1::Job& job) {
  return !check.job_id().empty() && check.job_id() != job.id() && !IsPassing(check.verdict());
}

// Describes how the job differs from the job that the coordinator itself would start for the check.
// Empty if it does not differ, or if its submitter is allowed to choose that difference.
absl::StatusOr<std::string> DeviationOf(const JobRecords& job, const v1::Check& check,
                                        const v1::KnownRepository& repository,
                                        const Reader& reader) {
  const v1::Job& ended = job.job();
  const std::string_view setting = ChosenSetting(ended, repository);
  if (setting.empty() && BaseWasDefaultTip(job)) return "";

  // An admin may choose another base or other settings, with two exceptions. The base may not be
  // the commit itself, since the job would then see no change. And the job may not replace another
  // job's failing result, unless it repeats that job with the same base and no settings of its own.
  // To dismiss that result the admin must override the check, which the audit log records.
  ASSIGN_OR_RETURN(const bool by_admin, IsByAdmin(ended, reader));
  const bool repeats = setting.empty() && check.base() == ended.base().id();
  const bool evades =
      IsBlockedByAnotherJob(check, ended) && check.verdict() != v1::VERDICT_UNSPECIFIED && !repeats;
  if (by_admin && !evades && ended.base().id() != ended.commit().id()) return "";
  if (setting.empty()) return "its base is not the tip of the default branch";
  return fmt::format("it chose its own {}", setting);
}

// True if the job got a clear verdict for the stored test, or had a reason not to run it. One
// reason is that the test is quarantined (set aside, and so not in the job's spec). The other is
// that the test counts as unproven, because the current version of Faultline does not accept the
// runs that once proved it.
bool AccountsFor(const v1::Job& job, const std::string& test_id) {
  const auto test = std::ranges::find(job.spec().tests(), test_id, &v1::RememberedTest::id);
  if (test == job.spec().tests().end() || proof::IsUnproven(*test)) return true;
  const auto part = std::ranges::find(job.parts(), test_id, &v1::PartVerdict::test_id);
  return part != job.parts().end() &&
         (part->verdict() == v1::VERDICT_SAFE || part->verdict() == v1::VERDICT_RECUR ||
          part->verdict() == v1::VERDICT_UNPROVEN);
}

// Returns a reason if the current check found a recurrence (a known bug that is back) that `job`
// did not test again. Only an admin's override may dismiss such a recurrence.
absl::StatusOr<std::optional<std::string>> UnexaminedRecurrence(const JobRecords& job,
                                                                const v1::Check& check,
                                                                Batch& batch) {
  if (check.verdict() != v1::VERDICT_RECUR) return std::nullopt;
  const absl::StatusOr<const JobRecords*> earlier =
      batch.Job(ParseJobId(job.id.tenant, check.job_id()));
  if (absl::IsNotFound(earlier.status())) return std::nullopt;
  RETURN_IF_ERROR(earlier.status());

  for (const v1::PartVerdict& part : (*earlier)->job().parts()) {
    if (part.verdict() != v1::VERDICT_RECUR || AccountsFor(job.job(), part.test_id())) continue;
    return fmt::format("test {} recurred in job {}, and did not pass here", part.test_id(),
                       check.job_id());
  }
  return std::nullopt;
}

}  // namespace

absl::StatusOr<std::optional<std::string>> WhyNotTheCheck(const JobRecords& job,
                                                          const v1::Check& check,
                                                          const v1::KnownRepository& repository,
                                                          Batch& batch) {
  ASSIGN_OR_RETURN(std::string deviation, DeviationOf(job, check, repository, batch));
  // A job with a base or settings of its own cannot pass the check. If it does not pass, it may
  // still become the check and block the commit, unless another job blocks it already. But a job
  // that ended without a verdict never replaces another job's result.
  const v1::Job& ended = job.job();
  const bool may_stand = ended.state() == v1::JOB_STATE_CONCLUDED || check.job_id() == ended.id();
  const bool only_blocks =
      may_stand && !IsPassing(ended.verdict()) && !IsBlockedByAnotherJob(check, ended);
  if (!deviation.empty() && !only_blocks) return deviation;
  return UnexaminedRecurrence(job, check, batch);
}

}  // namespace faultline::coordinator
