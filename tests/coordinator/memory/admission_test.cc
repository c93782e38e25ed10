// Incidents, and how tests get into the memory.

#include "common/ids.h"
#include "coordinator/archive/retention.h"
#include "coordinator/memory/incidents.h"
#include "coordinator/memory/settings.h"
#include "coordinator/memory/submission.h"
#include "coordinator/memory/tests.h"
#include "tests/coordinator/memory/memory_rig.h"

namespace faultline::testing {
namespace {

using coordinator::CreateIncident;
using coordinator::UpdateIncident;

std::string ProofFor(const std::string& incident, const std::string& fix = CommitId('1')) {
  return fmt::format("admission {{ incident_id: '{}' }} time_travel {{ fix {{ revision: '{}' }} }}",
                     incident, fix);
}

class Admission : public MemoryRig {
 protected:
  absl::StatusOr<v1::Incident> Open(const std::string& rest = "") {
    return Call(CreateIncident, Shop("repository") + "report { title: 'Charged at 100' } " + rest);
  }

  int TestsInMemory() { return Must(Read(coordinator::ListTests, "")).tests_size(); }
};

TEST_F(Admission, AnIncidentAwaitsItsFixAndThenItsTest) {
  EXPECT_EQ(Must(Open("fix { pull_request: 7 }")).state(), v1::Incident::STATE_AWAITING_FIX);
  EXPECT_TRUE(
      IsBadInput(Submit("admission { incident_id: '1' } draft {}").status(), "awaits its fix"));

  Must(Call(UpdateIncident, "id: '1' fix { revision: '111' pull_request: 7 }"));
  EXPECT_EQ(Incident("1").state(), v1::Incident::STATE_AWAITING_TEST);

  Run(ProofFor("1"));
  EXPECT_EQ(Incident("1").state(), v1::Incident::STATE_GUARDED);
  EXPECT_EQ(Incident("1").fix().revision(), CommitId('1'));
  EXPECT_TRUE(absl::IsFailedPrecondition(
      Call(UpdateIncident, "id: '1' fix { revision: 'other' }").status()));
}

TEST_F(Admission, ARequestMakesOneIncident) {
  EXPECT_EQ(Must(Open("request_id: 'r'")).id(), "1");
  EXPECT_EQ(Must(Open("request_id: 'r'")).id(), "1");
  EXPECT_EQ(Must(Open()).id(), "2");
}

TEST_F(Admission, AFaultyIncidentLeavesNothingBehind) {
  EXPECT_TRUE(IsBadInput(Call(CreateIncident, Shop("repository")).status(), "needs a title"));
  EXPECT_TRUE(IsBadInput(Open("fix { before: 'v1' }").status(), "not the fix"));
  EXPECT_TRUE(IsBadInput(
      Call(CreateIncident, "repository: 'https://key@host/app' report { title: 't' }").status(),
      "credentials"));
  EXPECT_THAT(Must(Read(coordinator::ListRepositories, "")).repositories(), IsEmpty());
  EXPECT_EQ(Must(Open()).id(), "1");
}

TEST_F(Admission, OnlyAProofAdmitsAndEveryAttemptIsKept) {
  Must(Open());
  for (const v1::TaskResult& before : {Passed(), Lost(), DidNotRun(v1::CAUSE_IMPORT_ERROR)}) {
    before_fix_ = before;
    Run(ProofFor("1"));
  }
  rig_.Cancel(Must(Submit(ProofFor("1"))).id());
  EXPECT_EQ(TestsInMemory(), 0);

  before_fix_ = Failed();
  Run(fmt::format("time_travel {{ fix {{ revision: '{}' }} }}", CommitId('1')));
  EXPECT_EQ(TestsInMemory(), 0);
  const v1::Job proof = Run(ProofFor("1"));
  EXPECT_EQ(Test("1").proof().job_id(), proof.id());

  std::vector<v1::Verdict> attempts;
  for (const auto history = Must(Read(coordinator::ListTrials, "incident_id: '1'"));
       const v1::Trial& trial : history.trials()) {
    if (trial.test_id().empty()) attempts.push_back(trial.verdict());
  }
  EXPECT_THAT(attempts,
              ElementsAre(v1::VERDICT_PROVEN, v1::VERDICT_UNSPECIFIED, v1::VERDICT_UNPROVEN,
                          v1::VERDICT_UNPROVEN, v1::VERDICT_REJECTED));
}

TEST_F(Admission, NoOtherJobAdmitsOrBringsTests) {
  EXPECT_TRUE(IsBadInput(Submit("admission {} reproof {}").status(), "only a time travel"));
  EXPECT_TRUE(IsBadInput(Submit("tests { id: '1' } health {}").status(), "own_tests"));
  EXPECT_TRUE(absl::IsNotFound(Submit(ProofFor("9")).status()));
}

TEST_F(Admission, AProofMustBeOfItsIncidentsFixAndRepository) {
  Must(Open("fix { revision: '" + CommitId('2') + "' }"));
  EXPECT_TRUE(IsBadInput(Submit(ProofFor("1")).status(), "the fix of incident 1 is 22222222"));
  EXPECT_THAT(Run(ProofFor("1", "1-by-name")).warnings(),
              ElementsAre(HasSubstr("Nothing was admitted")));

  Must(Call(CreateIncident, "repository: '/elsewhere' report { title: 't' }"));
  EXPECT_TRUE(IsBadInput(Submit(ProofFor("2")).status(), "another repository"));
  EXPECT_EQ(TestsInMemory(), 0);
}

TEST_F(Admission, ProvingTheSameTestAgainAddsNone) {
  EXPECT_EQ(Remember(), "1");
  EXPECT_EQ(Remember(), "1");
  EXPECT_EQ(Test("1").title(), "Ship orders of 100 free");

  Run(fmt::format(
      "admission {{}} time_travel {{ fix {{ revision: '{}' drafts {{ path: 'new.py' }} }} }}",
      CommitId('1')));
  EXPECT_THAT(Incident("1").test_ids(), ElementsAre("1", "2"));
  EXPECT_THAT(Test("2").test().test_files(), ElementsAre("tests/test_pricing.py", "new.py"));
}

TEST_F(Admission, ANewTestIsBisectedAndWithLabsMutated) {
  Must(Open());
  const v1::Job plain = Run(ProofFor("1"));
  ASSERT_THAT(plain.follow_ups(), SizeIs(1));
  EXPECT_TRUE(rig_.Job(plain.follow_ups(0)).spec().has_bisection());
  EXPECT_EQ(rig_.Job(plain.follow_ups(0)).test_id(), "1");

  Must(Call(coordinator::UpdateLabs, "mutate_after_proof: true"));
  EXPECT_EQ(Test(Remember('2')).strength().caught(), 1);
}

TEST_F(Admission, ATestsFilesAndProofOutlastRetention) {
  Remember();
  Must(rig_.SweepAfter(absl::Hours(24 * 1000)));
  EXPECT_EQ(
      Must(Read(coordinator::ReadTestFile, "test_id: '1' path: 'tests/test_pricing.py'")).content(),
      "the test");
  EXPECT_EQ(rig_.Job(Test("1").proof().job_id()).verdict(), v1::VERDICT_PROVEN);
}

TEST_F(Admission, ATestsFilesOutlastDamageToItsProof) {
  Remember();
  namespace keys = coordinator::keys;
  const coordinator::JobId proof = {kDefaultTenant, 1};
  coordinator::Writes damage = {{keys::Job(proof), "\xff"}};
  for (const auto job = rig_.Records("1"); const coordinator::TaskRecord& task : job.tasks) {
    damage.emplace(keys::Task(proof, task.number()), "\xff");
  }
  Must(rig_.store().Commit(damage, coordinator::Durability::kSynced));

  Must(rig_.SweepAfter(absl::Hours(24 * 1000)));
  EXPECT_EQ(
      Must(Read(coordinator::ReadTestFile, "test_id: '1' path: 'tests/test_pricing.py'")).content(),
      "the test");
}

TEST_F(Admission, ListsCanBeFiltered) {
  Remember('1');
  Remember('2');
  Must(Call(UpdateIncident, "id: '2' report { title: 'Rounded Tax' }"));
  Must(Open());
  EXPECT_THAT(Must(Read(coordinator::ListTests, "search: 'rounded tax'")).tests(), SizeIs(1));
  EXPECT_THAT(
      Must(Read(coordinator::ListTests, "repository: 'git@git.example.com:Shop/app'")).tests(),
      SizeIs(2));
  EXPECT_THAT(Must(Read(coordinator::ListTests, "guarding: GUARDING_WEAK")).tests(), IsEmpty());
  EXPECT_THAT(Must(Read(coordinator::ListIncidents, "state: STATE_AWAITING_FIX")).incidents(),
              SizeIs(1));
}

}  // namespace
}  // namespace faultline::testing
