#include <fmt/format.h>

#include <functional>
#include <sstream>

#include "absl/strings/str_replace.h"
#include "common/crypto/ed25519.h"
#include "common/rules_version.h"
#include "coordinator/evidence/bundle.h"
#include "coordinator/evidence/verify.h"
#include "tests/e2e/support/programs.h"
#include "tests/release/fixture.h"

namespace faultline::testing {
namespace {

using Item = v1::EvidenceItem;

class ReleaseBundle : public ::testing::Test {
 protected:
  ReleaseBundle() { UnpackRelease(folder_.path()); }

  std::string Ended() const { return Must(ReadFile(folder_.path() / "ended.jsonl")); }

  static v1::EvidenceReport Verify(const std::string& bundle) {
    std::istringstream input(bundle);
    return Must(coordinator::VerifyEvidence(input, ""));
  }

  // Applies `edit` to each item, signs the bundle again, and returns the verifier's differences.
  std::string DifferencesAfter(const std::function<void(Item&)>& edit) const {
    const std::string key(64, '7');
    std::string forged;
    coordinator::BundleWriter writer([&forged](std::string_view piece) {
      forged += piece;
      return absl::OkStatus();
    });
    std::istringstream input(Ended());
    Must(coordinator::ReadBundle(input, [&](Item item) {
      if (item.has_header()) item.mutable_header()->set_public_key(Must(Ed25519PublicKey(key)));
      edit(item);
      return writer.Add(item);
    }));
    Must(writer.Seal(key));
    const v1::EvidenceReport report = Verify(forged);
    return fmt::format("{}", fmt::join(report.differences(), "\n"));
  }

  TempFolder folder_ = Scratch();
};

TEST_F(ReleaseBundle, ItVerifiesAndSaysWhatWasNotRecomputed) {
  for (const char* bundle : {"ended.jsonl", "open.jsonl"}) {
    const Output output = ChildProgram({"faultline", "evidence", "verify", bundle, "--key",
                                        ReleaseFile("evidence.pub")},
                                       folder_.path())
                              .Wait();
    EXPECT_EQ(output.exit_code, 0) << output.out;
    EXPECT_THAT(output.out, AllOf(StartsWith("VERIFIED"), HasSubstr("verdicts by other rules"),
                                  HasSubstr("version 1"), HasSubstr("Not recomputed")));
  }
  const v1::EvidenceReport report = Verify(Ended());
  EXPECT_EQ(report.header().rules_version(), 1);
  EXPECT_EQ(report.verdicts(), 0);
  EXPECT_EQ(report.verdicts_by_other_rules().at(1), 11);
  EXPECT_EQ(report.tests(), 5);
}

TEST_F(ReleaseBundle, AnEditInvalidatesItsSignature) {
  EXPECT_EQ(Verify(absl::StrReplaceAll(Ended(), {{"A hotfix", "Approved"}})).signature(),
            v1::EvidenceReport::SIGNATURE_BROKEN);
}

TEST_F(ReleaseBundle, ItsClaimsAreStillCheckedAgainstItsJobs) {
  EXPECT_THAT(DifferencesAfter([](Item&) {}), IsEmpty());
  EXPECT_THAT(DifferencesAfter([](Item& item) {
                if (item.job().spec().has_guard())
                  item.mutable_job()->set_verdict(v1::VERDICT_SAFE);
              }),
              HasSubstr("records RECUR, but job 10 has SAFE"));
  EXPECT_THAT(DifferencesAfter([](Item& item) {
                if (item.result().step() != "before/2") return;
                *item.mutable_result()->mutable_result() =
                    Parse<v1::TaskResult>("run { outcome: OUTCOME_PASSED }");
              }),
              HasSubstr("did not fail three times"));
  EXPECT_THAT(DifferencesAfter([](Item& item) {
                if (item.has_test()) {
                  item.mutable_test()->mutable_test()->set_rules_version(kRulesVersion);
                }
              }),
              HasSubstr("is not a test that job 5 proved"));
}

}  // namespace
}  // namespace faultline::testing
