// One incident from its report to its evidence, with a real coordinator and runner, a mock forge
// and a mock model.

#include <csignal>

#include "common/messages.h"
#include "common/text.h"
#include "coordinator/loop/commit.h"
#include "coordinator/memory/memory.h"
#include "coordinator/server/coordinator.h"
#include "coordinator/startup/format.h"
#include "coordinator/store/rocks/rocks_store.h"
#include "faultline/v1/memory.pb.h"
#include "scheduler/weeks.h"
#include "tests/e2e/support/mock_forge.h"
#include "tests/e2e/support/model.h"
#include "tests/e2e/support/shop.h"
#include "tests/e2e/support/webhooks/receiver.h"

namespace faultline::testing {
namespace {

const std::string kTestFile = "test_fee.py";

std::string TestAt(int total) {
  return fmt::format(
      "import unittest\nimport pricing\n\n\nclass Fee(unittest.TestCase):\n"
      "    def test_free(self):\n        self.assertEqual(pricing.shipping_fee({}), 0)\n",
      total);
}

class Story : public ::testing::Test {
 protected:
  Story() {
    fleet_.AddRunner(model_.flags());
    fleet_.Save({"labs", "set", "--weekly-reproof", "on"});
    fleet_.Save({"notifications", "add", receiver_.Url()});
    forge_.Connect(fleet_, forge_.AsApp());
  }

  template <typename Record>
  Record Show(const Arguments& command) const {
    Record record;
    Must(FromJson(fleet_.Run(command + Arguments{"--json"}).out, record));
    return record;
  }

  v1::Incident Incident() const { return Show<v1::Incident>({"incident", "show", "1"}); }
  v1::MemoryTest MemoryTest() const { return Show<v1::MemoryTest>({"memory", "show", "1"}); }

  // Returns a new commit on top of the forge's main.
  std::string Change(const Files& files, const std::string& subject) const {
    repo_.Git({"fetch", "--quiet", "origin", "main"});
    repo_.Git({"switch", "--quiet", "--detach", "FETCH_HEAD"});
    return repo_.Commit(files, subject);
  }

  // Stops the coordinator, and runs one step of its core on its store with the clock at the end of
  // next Sunday. The restarted coordinator then runs the jobs that the step started.
  void AdvanceToNextSunday() {
    using namespace coordinator;  // NOLINT(google-build-using-namespace)
    fleet_.coordinator().Signal(SIGTERM);
    fleet_.coordinator().Wait();
    {
      const uint32_t next_week = scheduler::WeekOf(Now().wall) + 1;
      const Moment sunday = {scheduler::StartOfWeek(next_week) + absl::Hours(23), SteadyNow()};
      const auto store = Must(OpenRocksStore(StoreFolder(fleet_.data_folder())));
      const uint64_t epoch = Must(EnsureFormat(*store, 0)).epoch();
      const auto core =
          Must(Core::Recover(*store, {}, epoch, sunday, Must(RecoverMemory(*store, {}))));
      const auto no_events = [] { return std::optional<Event>(); };
      Must(RunStep(*core, *store, no_events, [&] { return sunday; }));
    }
    fleet_.StartCoordinator();
  }

  GitRepo repo_;
  const std::string good_commit_ = repo_.Commit(
      {{"pricing.py", shop::kFixed},
       {"faultline.toml", "[test]\ncommand = ['/usr/bin/python3', '-m', 'unittest']\n"}});
  const std::string culprit_ = repo_.Commit({{"pricing.py", shop::kBuggy}}, "Tidy pricing (#90)");
  const std::string later_ = repo_.Commit({{"README.md", "A shop\n"}});
  MockForge forge_{repo_};
  StandInModel model_;
  WebhookReceiver receiver_;
  Fleet fleet_{repo_, MockForge::kCoordinatorFlags};
};

TEST_F(Story, FromAwaitingFixToAWeakenedTest) {
  // The incident is reported while its fix is under review.
  const uint32_t fix = forge_.OpenPull(Change({{"pricing.py", shop::kFixed}}, "Ship 100 free"));
  fleet_.Save(
      {"incident", "create", "--title=Charged at 100", "--pull-request", std::to_string(fix)});
  EXPECT_EQ(Incident().state(), v1::Incident::STATE_AWAITING_FIX);
  const std::string merged = forge_.Merge(fix, "squash");
  ASSERT_TRUE(Eventually([&] { return Incident().fix().revision() == merged; }));

  // The model's first draft passes before the fix, and its second is proven.
  model_.Say(AnswerWith(kTestFile, TestAt(150)));
  model_.Say(AnswerWith(kTestFile, TestAt(100)));
  const Output draft = fleet_.Run({"draft", "--incident=1", "--json"});
  ASSERT_TRUE(Concluded(draft, v1::VERDICT_PROVEN, 0));
  EXPECT_THAT(draft.job().drafts(), SizeIs(2));
  EXPECT_EQ(Incident().state(), v1::Incident::STATE_GUARDED);

  // The test is proposed in a pull request, and its bisection finds the commit that introduced the
  // bug.
  ASSERT_TRUE(Eventually([&] { return forge_.Pulls().items_size() == 2; }));
  forge_.Merge(forge_.Pulls().items(1).number());
  ASSERT_TRUE(Eventually([&] { return MemoryTest().has_epicenter(); }));
  EXPECT_EQ(MemoryTest().epicenter().commit(), culprit_);
  EXPECT_EQ(MemoryTest().epicenter().pull_request(), 90);

  // The bug comes back and is blocked, and an admin overrides the guard for that commit.
  const std::string recurrence = Change({{"pricing.py", shop::kBuggy}}, "Tidy pricing again");
  EXPECT_EQ(Must(ReadFile(repo_.path() / kTestFile)), TestAt(100));
  forge_.OpenPull(recurrence);
  ASSERT_TRUE(forge_.Shows(recurrence, "failure"));
  EXPECT_EQ(fleet_.Run({"checks", "show", recurrence}).exit_code, 1);
  fleet_.Save({"checks", "override", recurrence, "--reason=A trial in one region"});
  EXPECT_TRUE(forge_.Shows(recurrence, "success"));
  EXPECT_THAT(fleet_.Run({"audit"}).out, HasSubstr("A trial in one region"));

  // After a refactoring the test passes even with the bug. The next weekly re-proof finds it weak.
  forge_.Push(Change({{kTestFile, TestAt(150)}}, "Use rounder numbers in tests"));
  AdvanceToNextSunday();
  const v1::Activity weakened = receiver_.Await("test.weakened").Parsed().event();
  EXPECT_EQ(weakened.test_id(), "1");
  EXPECT_EQ(MemoryTest().guarding(), v1::GUARDING_WEAK);
  EXPECT_NE(MemoryTest().reproof().week(), "");

  // The evidence bundle of all these steps verifies.
  const fs::path bundle = repo_.scratch() / "evidence";
  fleet_.Save({"evidence", "export", bundle});
  const Output verified = fleet_.Run({"evidence", "verify", bundle});
  EXPECT_EQ(verified.exit_code, 0) << verified.out << verified.err;
}

}  // namespace
}  // namespace faultline::testing
