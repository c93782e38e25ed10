#include "coordinator/evidence/verify.h"

#include <optional>

#include "common/rules_version.h"
#include "common/text.h"
#include "coordinator/evidence/bundle.h"
#include "coordinator/evidence/claim_checker.h"
#include "coordinator/evidence/recompute.h"
#include "proof/result_validation.h"

namespace faultline::coordinator {
namespace {

using Item = v1::EvidenceItem;

// Builds the report from a bundle's items, in order. Each job is followed by its results, from
// which its verdict is recomputed. Every disagreement is added to the report as a "difference".
// Holds the results of only one job at a time.
class Verifier {
 public:
  explicit Verifier(std::string trusted_key) : trusted_key_(std::move(trusted_key)) {}

  absl::Status AddItem(const Item& item) {
    if (item.has_header()) return AddHeader(item.header());
    if (item.has_result()) {
      AddResult(item.result());
    } else {
      FinishJob();
      AddRecord(item);
    }
    return absl::OkStatus();
  }

  v1::EvidenceReport Finish() && {
    FinishJob();
    report_.set_signature(trusted_key_.empty() ? v1::EvidenceReport::SIGNATURE_SELF_CONSISTENT
                                               : v1::EvidenceReport::SIGNATURE_TRUSTED);
    return std::move(report_);
  }

 private:
  absl::Status AddHeader(const v1::EvidenceHeader& header) {
    *report_.mutable_header() = header;
    report_.mutable_header()->set_rules_version(RulesVersionOf(header));
    if (trusted_key_.empty() || trusted_key_ == header.public_key()) return absl::OkStatus();
    return Error(absl::StatusCode::kDataLoss, "The bundle names another key: {}.",
                 Truncate(header.public_key(), 100));
  }

  void AddResult(const Item::Result& result) {
    report_.set_results(report_.results() + 1);
    if (!job_ || !results_.emplace(result.step(), result.result()).second) {
      report_.add_differences(
          fmt::format("A result for {} appears twice, or belongs to no job.", result.step()));
      return;
    }
    // An invalid result is reported only if its job used the current version of the rules that turn
    // results into a verdict. The verdicts of other jobs are not recomputed.
    const absl::Status valid = proof::ValidateResult(result.task(), result.result());
    if (valid.ok() || RulesVersionOf(*job_) != kRulesVersion) return;
    results_.erase(result.step());
    report_.add_differences(fmt::format("The result for {} does not fit its task: {}.",
                                        result.step(), MessageOf(valid)));
  }

  void AddRecord(const Item& item) {
    switch (item.kind_case()) {
      case Item::kAudit:
        return claims_.AddAudit(item.audit());
      case Item::kJob:
        job_ = item.job();
        return claims_.AddJob(item.job());
      case Item::kRemovedJob:
        return claims_.AddRemovedJob(item.removed_job());
      case Item::kRepository:
        return claims_.AddRepository(item.repository());
      case Item::kTest:
        return claims_.CheckTest(item.test());
      case Item::kIncident:
        return claims_.CheckIncident(item.incident());
      case Item::kTrial:
        return claims_.CheckTrial(item.trial());
      case Item::kChecks:
        return claims_.CheckChecks(item.checks());
      default:
        return report_.add_differences(
            "The bundle contains an item that this version does not know.");
    }
  }

  void FinishJob() {
    if (!job_) return;
    const std::vector<std::string> differences = FindJobDifferences(*job_, results_);
    report_.mutable_differences()->Add(differences.begin(), differences.end());
    if (differences.empty() && job_->state() == v1::JOB_STATE_CONCLUDED) {
      CountVerdict(RulesVersionOf(*job_));
    }
    job_.reset();
    results_.clear();
  }

  void CountVerdict(uint32_t rules) {
    if (rules == kRulesVersion) {
      report_.set_verdicts(report_.verdicts() + 1);
    } else {
      ++(*report_.mutable_verdicts_by_other_rules())[rules];
    }
  }

  std::string trusted_key_;
  v1::EvidenceReport report_;
  // Checks that each stored record, such as a test or an incident (a recorded bug), agrees with the
  // jobs that it cites.
  ClaimChecker claims_{report_};
  // The job that is being read, and the results of its tasks so far, by the names of their steps.
  std::optional<v1::Job> job_;
  std::map<std::string, v1::TaskResult> results_;
};

}  // namespace

absl::StatusOr<v1::EvidenceReport> VerifyEvidence(std::istream& input,
                                                  const std::string& trusted_key) {
  Verifier verifier(trusted_key);
  absl::Status read = ReadBundle(input, std::bind_front(&Verifier::AddItem, &verifier));
  if (read.ok()) return std::move(verifier).Finish();
  if (!absl::IsDataLoss(read)) return read;
  v1::EvidenceReport report;
  report.set_signature(v1::EvidenceReport::SIGNATURE_BROKEN);
  report.add_differences(MessageOf(read));
  return report;
}

}  // namespace faultline::coordinator
