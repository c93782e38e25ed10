#include "tests/sim/world/oracle.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "common/ids.h"
#include "tests/proof/support/history.h"

namespace faultline::sim {
namespace {

constexpr std::string_view kNeverFails = "toothless";
constexpr std::string_view kBroken = "broken";
constexpr std::string_view kMissing = "missing";
// Any other repository has a correct test, and its name spells its history in the letters of
// testing::History.

// A full commit id, as the memory requires.
const std::string kFix(40, 'f');

std::string_view NameIn(const v1::Repository& repository) {
  return std::string_view(repository.url()).substr(repository.url().rfind('/') + 1);
}

// The default branch is at the fix.
v1::TaskResult AnswerAboutChange(const v1::DescribeChange& question) {
  v1::TaskResult result;
  v1::Change& change = *result.mutable_inspect()->mutable_change();
  change.mutable_base()->set_id(question.base().empty() ? kFix : question.base());
  change.mutable_head()->set_id(question.head().empty() ? change.base().id() : question.head());
  change.set_base_is_default_tip(change.base().id() == kFix);
  if (question.head() == kConflictingHead) {
    change.add_conflicts("pricing.py");
    return result;
  }
  for (int i = 0; i < question.tests_size(); ++i) change.add_impacts()->set_relevant(true);
  return result;
}

v1::Verdict TrueVerdictOfCheck(const v1::JobSpec& spec) {
  if (spec.health().on() == kRecurringHead) return v1::VERDICT_FAILED;
  if (spec.guard().head() == kRecurringHead) return v1::VERDICT_RECUR;
  return spec.guard().head() == kConflictingHead ? v1::VERDICT_INCONCLUSIVE : v1::VERDICT_SAFE;
}

v1::TaskResult AnswerFromHistory(const testing::History& history, const v1::Task& task) {
  const v1::InspectTask& question = task.inspect();
  if (question.has_describe_fix()) {
    v1::TaskResult result = history("", task);
    result.mutable_inspect()->mutable_fix()->mutable_commit()->set_id(kFix);
    return result;
  }
  if (question.has_describe_change()) return AnswerAboutChange(question.describe_change());
  if (question.has_try_undo()) return testing::Answer("undo { changed_files: 'pricing.py' }");
  if (question.has_keep_files()) {
    const std::string content = "the test of " + task.repository().url();
    v1::TaskResult result = testing::Answer(
        fmt::format("kept_files {{ files {{ path: 'tests/test_pricing.py' digest: '{}' }} }}",
                    Sha256(content)));
    result.add_uploads(content);
    return result;
  }
  const v1::TreeSpec& tree = task.run().tree();
  if (tree.commit() == kRecurringHead) return testing::History::Outcome('b');
  if (tree.commit() != kFix) return history("", task);
  const bool buggy = std::ranges::any_of(tree.edits(), [](const v1::Edit& edit) {
    return edit.has_undo_fix() || edit.merge_commit().commit() == kRecurringHead;
  });
  return testing::History::Outcome(buggy ? 'b' : 'g');
}

}  // namespace

std::string OrganisationOf(const std::string& tenant) {
  return fmt::format("https://git.example.com/{}/", tenant);
}

v1::JobSpec AnyProofOrBisection(const std::string& tenant, Rng& rng) {
  static constexpr std::array kFaulty = {kNeverFails, kBroken, kMissing};
  static constexpr std::array kHistories = {"gb", "ggbbbbb", "gggbb"};
  const bool provable = rng.Percent(65);
  const std::string name(provable ? rng.OneOf(kHistories) : rng.OneOf(kFaulty));

  v1::JobSpec spec;
  spec.mutable_repository()->set_url(OrganisationOf(tenant) + name);
  spec.mutable_command()->add_argv("pytest");
  if (provable && rng.Percent(25)) {
    spec.mutable_bisection()->mutable_fix()->set_revision("fix");
    return spec;
  }
  spec.mutable_time_travel()->mutable_fix()->set_revision("fix");
  if (rng.Percent(75)) spec.mutable_admission()->set_skip_epicenter(rng.Percent(60));
  return spec;
}

v1::JobSpec AnyCheck(const std::string& url, Rng& rng) {
  static const std::array kHeads = {kHarmlessHead, kHarmlessHead, kRecurringHead, kRecurringHead,
                                    kConflictingHead};
  v1::JobSpec spec;
  spec.mutable_repository()->set_url(url);
  if (rng.Percent(65)) {
    spec.mutable_guard()->set_head(rng.OneOf(kHeads));
  } else {
    spec.mutable_health()->set_on(rng.Percent(35) ? kRecurringHead : "");
  }
  return spec;
}

v1::TaskResult TrueAnswer(const v1::Task& task) {
  const std::string_view name = NameIn(task.repository());
  if (name == kMissing) return testing::Parse<v1::TaskResult>("refusal: 'there is no such fix'");
  if (name != kNeverFails && name != kBroken)
    return AnswerFromHistory(testing::History(name), task);
  if (task.has_inspect()) return testing::FixAnswer();
  return name == kBroken ? testing::Failed() : testing::Passed();
}

bool HasCorrectVerdict(const v1::Job& job) {
  const std::string_view name = NameIn(job.spec().repository());
  if (name == kMissing) return job.state() == v1::JOB_STATE_REFUSED;
  if (name == kNeverFails) return job.verdict() == v1::VERDICT_REJECTED;
  if (name == kBroken) return job.verdict() == v1::VERDICT_UNPROVEN;
  if (job.spec().has_time_travel()) return job.verdict() == v1::VERDICT_PROVEN;
  if (job.spec().has_guard() || job.spec().has_health()) {
    return job.verdict() == TrueVerdictOfCheck(job.spec());
  }
  if (job.spec().has_reproof()) return job.verdict() == v1::VERDICT_STILL_GUARDING;
  return job.verdict() == v1::VERDICT_FOUND &&
         job.epicenter().commit() == fmt::format("m{}", name.find('b'));
}

bool IsInconclusive(const v1::Job& job) {
  return job.state() == v1::JOB_STATE_ABORTED || job.verdict() == v1::VERDICT_UNPROVEN ||
         job.verdict() == v1::VERDICT_NARROWED || job.verdict() == v1::VERDICT_INCONCLUSIVE ||
         job.verdict() == v1::VERDICT_DID_NOT_RUN;
}

}  // namespace faultline::sim
