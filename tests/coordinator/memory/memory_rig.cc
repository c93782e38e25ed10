#include "tests/coordinator/memory/memory_rig.h"

#include "common/ids.h"
#include "coordinator/memory/internal_jobs.h"
#include "coordinator/memory/records.h"
#include "coordinator/memory/submission.h"

namespace faultline::testing {
namespace {

const std::string kBefore = CommitId('0');

v1::TaskResult FixAt(const std::string& revision) {
  v1::TaskResult result = FixAnswer();
  v1::Fix& fix = *result.mutable_inspect()->mutable_fix();
  fix.mutable_commit()->set_id(CommitId(revision.front()));
  fix.mutable_commit()->set_subject("Ship orders of 100 free");
  fix.mutable_before()->set_id(kBefore);
  return result;
}

v1::TaskResult KeptTest() {
  v1::TaskResult result =
      Answer(fmt::format("kept_files {{ files {{ path: 'tests/test_pricing.py' digest: '{}' }} }}",
                         Sha256("the test")));
  result.add_uploads("the test");
  return result;
}

// Maps a revision to a stable commit id.
std::string Resolve(const std::string& revision) {
  return IsHex(revision, 40) ? revision : Sha256(revision).substr(0, 40);
}

v1::TaskResult ChangeFor(const v1::DescribeChange& question) {
  v1::TaskResult result;
  v1::Change& change = *result.mutable_inspect()->mutable_change();
  change.mutable_base()->set_id(question.base().empty() ? kMain : Resolve(question.base()));
  change.mutable_head()->set_id(question.head().empty() ? change.base().id()
                                                        : Resolve(question.head()));
  change.set_base_is_default_tip(change.base().id() == kMain);
  const bool relevant = question.all() || change.head().id() != change.base().id();
  for (int i = 0; i < question.tests_size(); ++i) change.add_impacts()->set_relevant(relevant);
  return result;
}

}  // namespace

std::string CommitId(char digit) {
  return std::string(40, digit);
}

std::string Shop(const std::string& field) {
  return fmt::format("{}: '{}' ", field, kShop);
}

absl::StatusOr<v1::Job> MemoryRig::Submit(const std::string& spec) {
  return Call(coordinator::SubmitJob,
              fmt::format("spec {{ repository {{ {} }} command {{ argv: 'pytest' }} {} }}",
                          Shop("url"), spec));
}

void MemoryRig::Work() {
  if (Must(coordinator::ListOpenJobs(rig_.store(), coordinator::keys::kAllOpenJobs)).empty())
    return;
  if (runner_ == nullptr) runner_ = &rig_.AddRunner();
  runner_->Exchange();
  while (!runner_->held().empty()) {
    const v1::Task& task = runner_->held().front().task();
    runner_->Finish(task.has_run() ? RunOn(task.run().tree()) : Inspect(task.inspect()));
  }
}

v1::Job MemoryRig::Run(const std::string& spec) {
  const std::string id = Must(Submit(spec)).id();
  Work();
  return rig_.Job(id);
}

std::string MemoryRig::Remember(char fix) {
  const v1::Job job = Run(
      fmt::format("admission {{ skip_epicenter: true }} time_travel {{ fix {{ revision: '{}' }} }}",
                  CommitId(fix)));
  return job.proofs().at(0).id();
}

v1::Job MemoryRig::Examine(const std::string& id, const std::string& request) {
  const auto started =
      Must(Call(coordinator::ExamineTest, fmt::format("id: '{}' {}", id, request)));
  Work();
  return rig_.Job(started.job_id());
}

v1::MemoryTest MemoryRig::Test(const std::string& id) {
  return Must(coordinator::RequireTest(rig_.store(), kDefaultTenant, id));
}

v1::Incident MemoryRig::Incident(const std::string& id) {
  return Must(coordinator::RequireIncident(rig_.store(), kDefaultTenant, id));
}

std::vector<v1::Activity> MemoryRig::Events(const std::string& type) {
  std::vector<v1::Activity> events = Must(coordinator::GetRecords<v1::Activity>(
      rig_.store(), {.prefix = coordinator::keys::Feed(kDefaultTenant)}));
  std::erase_if(events, [&](const v1::Activity& event) { return event.type() != type; });
  return events;
}

v1::TaskResult MemoryRig::Inspect(const v1::InspectTask& task) const {
  if (task.has_describe_fix()) return FixAt(task.describe_fix().revision());
  if (task.has_keep_files()) return KeptTest();
  if (task.has_describe_change()) return ChangeFor(task.describe_change());
  if (task.has_try_undo()) return Answer("undo {" + undo_ + "}");
  if (task.has_describe_revision()) return Answer("revision { commit { id: '" + kMain + "' } }");
  if (task.has_list_mutants()) {
    return Answer("mutants { chosen { path: 'pricing.py' line: 2 splice { new_text: '>' } } }");
  }
  if (task.has_list_fixes()) {
    return Answer(fmt::format("fixes {{ commits {{ id: '{}' }} commits {{ id: '{}' }} }}",
                              CommitId('1'), CommitId('2')));
  }
  return Answer("history { commits { id: '" + kBefore + "' } end: END_ROOT }");
}

v1::TaskResult MemoryRig::RunOn(const v1::TreeSpec& tree) const {
  for (const v1::Edit& edit : tree.edits()) {
    if (edit.has_undo_fix()) return undone_;
    if (edit.has_splice()) return mutated_;
    if (edit.has_merge_commit()) return on_change_;
  }
  if (tree.commit() == kBefore) return before_fix_;
  return tree.commit() == kMain ? on_main_ : Passed();
}

}  // namespace faultline::testing
