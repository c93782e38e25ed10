#include <sstream>

#include "absl/strings/str_replace.h"
#include "common/crypto/ed25519.h"
#include "coordinator/archive/retention.h"
#include "coordinator/evidence/export.h"
#include "coordinator/evidence/verify.h"
#include "coordinator/memory/checks.h"
#include "coordinator/memory/incidents.h"
#include "coordinator/memory/submission.h"
#include "tests/coordinator/support/rig.h"

namespace faultline::coordinator {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsBadInput;
using testing::IsEmpty;
using testing::Must;
using testing::Not;
using Item = v1::EvidenceItem;
using Report = v1::EvidenceReport;

const std::string kForgersKey(64, '7');
const std::string kHead(40, 'a');

BundleWriter::Sink AppendingTo(std::string& text) {
  return [&text](std::string_view piece) {
    text += piece;
    return absl::OkStatus();
  };
}

Report Verify(const std::string& bundle, const std::string& key = "") {
  std::istringstream input(bundle);
  return Must(VerifyEvidence(input, key));
}

// Incident 1, of /shop, has a rejected attempt (job 1), a proof (job 2), and a guard that was
// overridden (job 3). Incident 2 belongs to another repository.
class EvidenceTest : public ::testing::Test {
 protected:
  EvidenceTest() {
    Must(Call(CreateIncident,
              "repository: '/shop' report { title: 'Charged twice' } fix { revision: 'v2' }"));
    Must(Call(CreateIncident, "repository: '/blog' report { title: 'Lost a post' }"));
    Prove(testing::Passed());
    Prove(testing::Failed());
    Must(Call(SubmitJob, "spec { repository { url: '/shop' } guard { head: '" + kHead + "' } }"));
    rig_.Cancel("3");
    Must(Call(OverrideGuard, "repository: '/shop' commit: '" + kHead + "' reason: 'A hotfix'"));
  }

  template <typename Request, typename Response, typename... Control>
  absl::StatusOr<Response> Call(absl::StatusOr<Response> (*method)(const Caller&, const Request&,
                                                                   Batch&, Control&...),
                                const std::string& request = "") {
    return rig_.Call(method, rig_.As(kDefaultTenant), request);
  }

  void Prove(const v1::TaskResult& before) {
    Must(Call(SubmitJob, R"(spec {
      repository { url: "/shop" }
      command { argv: "pytest" }
      admission { incident_id: "1" skip_epicenter: true }
      time_travel { fix { revision: "v2" } }
    })"));
    for (runner_.Exchange(); !runner_.held().empty();) {
      const v1::Task task = runner_.held().front().task();
      if (task.inspect().has_keep_files()) {
        runner_.Finish(testing::Answer("kept_files {}"));
      } else if (task.has_inspect()) {
        runner_.Finish(testing::FixAnswer());
      } else {
        runner_.Finish(task.run().tree().commit() == "before" ? before : testing::Passed());
      }
    }
  }

  std::string Key() { return Must(Call(GetEvidenceKey)).public_key(); }

  std::string Export(const std::string& request = "") {
    const v1::EvidenceHeader header = Must(Call(BeginEvidenceExport, request));
    std::string bundle;
    Must(WriteEvidence(rig_.store(), header, AppendingTo(bundle)));
    return bundle;
  }

  // Returns a bundle that is validly signed with another key, after `edit` has changed each item.
  // An item that `edit` clears is omitted.
  std::string MakeForgery(const std::function<void(Item&)>& edit) {
    std::istringstream input(Export());
    std::string forged;
    BundleWriter writer(AppendingTo(forged));
    Must(ReadBundle(input, [&](Item item) {
      if (item.has_header())
        item.mutable_header()->set_public_key(Must(Ed25519PublicKey(kForgersKey)));
      edit(item);
      return item.kind_case() == Item::KIND_NOT_SET ? absl::OkStatus() : writer.Add(item);
    }));
    Must(writer.Seal(kForgersKey));
    return forged;
  }

  std::string DifferencesAfter(const std::function<void(Item&)>& edit) {
    const Report report = Verify(MakeForgery(edit));
    EXPECT_EQ(report.signature(), Report::SIGNATURE_SELF_CONSISTENT);
    std::string all;
    for (const std::string& difference : report.differences()) all += difference + "\n";
    return all;
  }

  testing::Rig rig_;
  testing::FakeRunner& runner_ = rig_.AddRunner();
};

TEST_F(EvidenceTest, AnExportVerifies) {
  const std::string bundle = Export();
  const Report report = Verify(bundle, Key());
  EXPECT_EQ(report.signature(), Report::SIGNATURE_TRUSTED);
  EXPECT_THAT(report.differences(), IsEmpty());
  EXPECT_THAT(report.gaps(), IsEmpty());
  EXPECT_EQ(report.tests(), 1);
  EXPECT_EQ(report.incidents(), 2);
  EXPECT_EQ(report.waivers(), 1);
  EXPECT_EQ(report.jobs(), 3);
  EXPECT_EQ(report.verdicts(), 2);
  EXPECT_THAT(bundle, AllOf(HasSubstr("A hotfix"), HasSubstr("exported evidence")));
  EXPECT_EQ(Verify(bundle).signature(), Report::SIGNATURE_SELF_CONSISTENT);
}

TEST_F(EvidenceTest, OneRepositorysBundleLeavesOutTheOthers) {
  const std::string bundle = Export("repository: '/blog'");
  EXPECT_THAT(bundle, AllOf(HasSubstr("Lost a post"), Not(HasSubstr("Charged twice"))));
  EXPECT_EQ(Verify(bundle).jobs(), 0);
  EXPECT_THAT(Verify(bundle).differences(), IsEmpty());
  EXPECT_TRUE(absl::IsNotFound(Call(BeginEvidenceExport, "repository: '/wiki'").status()));
}

TEST_F(EvidenceTest, EachTenantsKeyIsMadeOnceAndStaysPrivate) {
  const std::string key = Key();
  rig_.Restart();
  EXPECT_EQ(Key(), key);
  EXPECT_THAT(Export(), Not(HasSubstr(rig_.store().records().at("evidence-key/default/"))));

  rig_.AddTenant("acme");
  EXPECT_NE(Must(rig_.Call(GetEvidenceKey, rig_.As("acme"), "")).public_key(), key);
  Must(EraseTenant(rig_.store(), rig_.in_loop(), "acme"));
  EXPECT_FALSE(rig_.store().records().contains("evidence-key/acme/"));
}

::testing::AssertionResult IsBroken(const Report& report, const std::string& message_part) {
  if (report.signature() == Report::SIGNATURE_BROKEN &&
      Contains(report.differences(0), message_part)) {
    return ::testing::AssertionSuccess();
  }
  return ::testing::AssertionFailure() << report.DebugString();
}

TEST_F(EvidenceTest, TamperingBreaksTheSignature) {
  const std::string bundle = Export();
  const auto with = [&bundle](const std::string& from, const std::string& to) {
    return Verify(absl::StrReplaceAll(bundle, {{from, to}}));
  };
  EXPECT_TRUE(IsBroken(with("A hotfix", "Approved"), "changed after it was signed"));
  EXPECT_TRUE(IsBroken(with("{\"incident\"", "{incident{"), "is damaged"));
  EXPECT_TRUE(IsBroken(with("\"signature\":\"", "\"signature\":\"00"), "was not made for"));
  EXPECT_TRUE(IsBroken(with("{\"seal\":", "{\"note\":\"Approved\",\"seal\":"), "was added"));
  EXPECT_TRUE(IsBroken(Verify(bundle + "{\"incident\":{}}\n"), "was added"));
}

TEST_F(EvidenceTest, ABundleThatIsCutShortIsBroken) {
  const std::string bundle = Export();
  const std::size_t seal = bundle.rfind("{\"seal\"");
  for (const std::size_t size : {bundle.find('\n') + 1, seal / 2, seal, bundle.size() - 1}) {
    EXPECT_TRUE(IsBroken(Verify(bundle.substr(0, size)), "cut short")) << size;
  }
}

TEST_F(EvidenceTest, OnlyAPinnedKeyShowsWhoSigned) {
  const std::string signed_again = MakeForgery([](Item&) {});
  EXPECT_THAT(Verify(signed_again).differences(), IsEmpty());
  EXPECT_TRUE(IsBroken(Verify(signed_again, Key()), "another key"));

  const std::string key = Key();
  const std::string claiming_the_key = MakeForgery([&key](Item& item) {
    if (item.has_header()) item.mutable_header()->set_public_key(key);
  });
  EXPECT_TRUE(IsBroken(Verify(claiming_the_key, key), "was not made for"));
}

TEST_F(EvidenceTest, OtherFilesAndLaterVersionsAreRefused) {
  const auto refusal = [](const std::string& text) {
    std::istringstream input(text);
    return VerifyEvidence(input, "").status();
  };
  for (const std::string& text : {std::string(), std::string("{}\n"), std::string(1 << 20, '\0')}) {
    EXPECT_TRUE(IsBadInput(refusal(text), "not an evidence bundle"));
  }
  EXPECT_TRUE(IsBadInput(refusal(R"({"header":{"formatVersion":2}})"), "upgrade"));
}

TEST_F(EvidenceTest, AVerdictMustFollowFromItsRuns) {
  EXPECT_THAT(DifferencesAfter([](Item& item) {
                if (item.result().step() != "before/2") return;
                *item.mutable_result()->mutable_result() = testing::Passed();
              }),
              HasSubstr("Job 2 (time travel) records PROVEN, but its runs give UNPROVEN"));
  EXPECT_THAT(DifferencesAfter([](Item& item) {
                if (item.result().step() == "fix/3") item.Clear();
              }),
              HasSubstr("Job 2 (time travel) records PROVEN, but has no result for fix/3"));
  EXPECT_THAT(DifferencesAfter([](Item& item) {
                if (item.job().id() == "3") item.mutable_job()->set_verdict(v1::VERDICT_SAFE);
              }),
              HasSubstr("records SAFE, which does not fit its state"));
  EXPECT_THAT(DifferencesAfter([](Item& item) {
                if (item.job().id() == "2")
                  item.mutable_job()->mutable_proofs(0)->set_name("other");
              }),
              HasSubstr("its runs do not give its `proofs`"));
}

TEST_F(EvidenceTest, AMemoryTestMustAgreeWithItsJobs) {
  const auto after = [this](const std::string& change) {
    return DifferencesAfter([&change](Item& item) {
      if (item.has_test()) item.mutable_test()->MergeFrom(testing::Parse<v1::MemoryTest>(change));
    });
  };
  EXPECT_THAT(after("test { command { argv: 'more' } }"),
              HasSubstr("not a test that job 2 proved"));
  EXPECT_THAT(after("proof { job_id: '1' }"), HasSubstr("records PROVEN, but job 1 has REJECTED"));
  EXPECT_THAT(after("proof { job_id: '9' }"), HasSubstr("job 9, which is not in the bundle"));
  EXPECT_THAT(after("guarding: GUARDING_WEAK"), HasSubstr("its last re-proof does not give"));
  EXPECT_THAT(after("health: HEALTH_PASSING"), HasSubstr("its last health check does not give"));
  EXPECT_THAT(after("epicenter { commit: 'abc' }"), HasSubstr("its bisection did not find"));
  EXPECT_THAT(after("strength { caught: 12 }"), HasSubstr("its mutation did not find"));
  EXPECT_THAT(after("mutation { verdict: VERDICT_STRONG }"), HasSubstr("verdict without a job"));
  EXPECT_THAT(after("mutation { job_id: '2' test_id: '1' verdict: VERDICT_PROVEN }"),
              HasSubstr("about another test"));
  EXPECT_THAT(after("test { incident_id: '2' }"), HasSubstr("Incident 1 names test 1"));
}

TEST_F(EvidenceTest, ACheckMustAgreeWithItsJobAndTheAuditLog) {
  const auto after = [this](const std::string& change) {
    return DifferencesAfter([&change](Item& item) {
      if (item.has_checks()) item.mutable_checks()->MergeFrom(testing::Parse<v1::Checks>(change));
    });
  };
  EXPECT_THAT(after("guard { state: STATE_PASSED verdict: VERDICT_SAFE }"),
              HasSubstr("records SAFE, but job 3 has no verdict"));
  EXPECT_THAT(after("guard { state: STATE_PASSED }"), HasSubstr("do not follow from"));
  EXPECT_THAT(after("guard { job_id: '2' }"), HasSubstr("checked something else"));
  EXPECT_THAT(after("guard { waiver { author: 'default/other' } }"), HasSubstr("audit log"));
}

TEST_F(EvidenceTest, AJobThatRetentionRemovedIsReportedAsAGap) {
  Must(rig_.SweepAfter(absl::Hours(100 * 24)));
  const Report report = Verify(Export(), Key());
  EXPECT_THAT(report.differences(), IsEmpty());
  EXPECT_THAT(report.gaps(), ElementsAre(HasSubstr("job 1, which retention has removed"),
                                         HasSubstr("job 3, which retention has removed")));
  EXPECT_EQ(report.verdicts(), 1);

  EXPECT_THAT(DifferencesAfter([](Item& item) {
                if (item.has_job()) item.set_removed_job("2");
              }),
              HasSubstr("Test 1 has lost its proof"));
}

TEST(BundleTest, ALargeBundleIsWrittenInPieces) {
  std::string bundle;
  BundleWriter writer([&bundle](std::string_view piece) {
    EXPECT_LE(piece.size(), 1 << 20);
    return AppendingTo(bundle)(piece);
  });
  Must(writer.Add(testing::Parse<Item>(fmt::format(
      "header {{ format_version: 1 public_key: '{}' }}", Must(Ed25519PublicKey(kForgersKey))))));
  Item large;
  large.mutable_audit()->set_action(std::string(3 << 20, 'x'));
  Must(writer.Add(large));
  EXPECT_GE(bundle.size(), 3 << 20);
  Must(writer.Seal(kForgersKey));
  EXPECT_EQ(Verify(bundle).audit_events(), 1);
}

}  // namespace
}  // namespace faultline::coordinator
