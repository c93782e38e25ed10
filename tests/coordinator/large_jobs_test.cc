// What a large job costs: on disk, in memory, and in the loop.
#include <google/protobuf/util/message_differencer.h>

#include "common/ids.h"
#include "coordinator/archive/retention.h"
#include "tests/coordinator/support/rig.h"
#include "tests/proof/support/memory.h"
#include "tests/proof/support/plan_driver.h"

namespace faultline::testing {
namespace {

constexpr std::size_t kKibibyte = 1024;

// Returns text without repetition, which cannot be deduplicated.
std::string Noise(std::size_t bytes) {
  std::string text;
  while (text.size() < bytes) text += Sha256(std::to_string(text.size()));
  return text;
}

v1::JobSpec Recipes(int count, const std::string& variable = "") {
  auto spec = Parse<v1::JobSpec>("command { argv: 'pytest' }");
  (*spec.mutable_command()->mutable_env())["DATA"] = variable;
  for (int number = 1; number <= count; ++number) {
    *spec.mutable_recipes()->add_recipes() = Parse<v1::Recipe>(
        fmt::format("label: 'r{0}' test: 't{0}' splice {{ path: 'a.py' offset: {0} }}", number));
  }
  return spec;
}

absl::Status Start(Rig& rig, const v1::JobSpec& spec, const std::string& tenant = kDefaultTenant) {
  v1::CreateJobRequest request;
  *request.mutable_spec() = spec;
  absl::Status started;
  rig.Step({[&](Batch& batch, JobControl& jobs) {
    started = jobs.Create(batch, rig.As(tenant), request).status();
    return started;
  }});
  return started;
}

std::size_t StoredBytes(Rig& rig) {
  std::size_t bytes = 0;
  for (const auto& [key, value] : rig.store().records()) bytes += key.size() + value.size();
  return bytes;
}

v1::TaskResult CatchEveryBreak(const v1::Grant& grant) {
  return grant.task().run().tree().edits().empty() ? Passed() : Failed();
}

void CatchBreaks(FakeRunner& runner) {
  runner.Exchange();
  while (!runner.held().empty()) runner.Finish(CatchEveryBreak(runner.held().front()));
}

TEST(LargeJobs, AVariableIsNotStoredForEachTask) {
  Rig rig;
  const std::string variable = Noise(400 * kKibibyte);
  Must(Start(rig, Recipes(1000, variable)));
  EXPECT_LT(StoredBytes(rig), 3 * variable.size());

  FakeRunner& runner = rig.AddRunner();
  for (int run = 0; run < 20; ++run) {
    if (run == 10) rig.Restart();
    const v1::Grant grant = runner.held().at(0);
    ASSERT_EQ(grant.task().run().command().env().at("DATA"), variable);
    runner.Finish(CatchEveryBreak(grant));
  }
  EXPECT_LT(StoredBytes(rig), 4 * variable.size());
}

TEST(LargeJobs, AGuardStoresItsTestsAndTheFilesOfItsChangeOnce) {
  Rig rig;
  v1::JobSpec spec = WithMemory("guard { head: 'head' }", 50);
  for (v1::RememberedTest& test : *spec.mutable_tests()) test.set_name(test.id() + Noise(4000));
  v1::TaskResult change = ChangeAnswer("relevant: true", 50);
  for (int file = 0; file < 2000; ++file) {
    change.mutable_inspect()->mutable_change()->add_test_files(Sha256(std::to_string(file)));
  }
  Must(Start(rig, spec));
  EXPECT_LT(StoredBytes(rig), spec.ByteSizeLong() * 3 / 2);

  FakeRunner& runner = rig.AddRunner();
  EXPECT_THAT(runner.held().at(0).task().inspect().describe_change().tests(), SizeIs(50));
  runner.Finish(change);
  while (!runner.held().empty()) {
    EXPECT_THAT(runner.held().at(0).task().run().tree().edits(1).carry_tests().files(),
                SizeIs(2000));
    runner.Finish(Passed());
  }

  EXPECT_EQ(rig.Job("1").verdict(), v1::VERDICT_SAFE);
  EXPECT_LT(StoredBytes(rig), 3 * (spec.ByteSizeLong() + change.ByteSizeLong()));
}

TEST(LargeJobs, TheVerdictIsTheSameWithOrWithoutTheCache) {
  for (const std::size_t cached : {std::size_t{0}, std::size_t{1} << 30}) {
    Rig rig({.max_inline_replay_bytes = 0, .cached_job_bytes = cached});
    Must(Start(rig, Recipes(8, Noise(300 * kKibibyte))));
    CatchBreaks(rig.AddRunner({.slots = 5}));

    const v1::Job job = rig.Job("1");
    EXPECT_EQ(job.verdict(), v1::VERDICT_CAUGHT);
    EXPECT_THAT(job.parts(), SizeIs(8));
    EXPECT_THAT(rig.Ledger(), SizeIs(16)) << "no run was dropped or repeated";
  }
}

TEST(LargeJobs, ASlowReplayHoldsUpNoOtherTenantAndNoSmallJob) {
  Rig rig;
  rig.AddTenant("other");
  Must(Start(rig, Recipes(1, Noise(100 * kKibibyte))));
  FakeRunner& runner = rig.AddRunner({.hosted = true});
  rig.holds_background_work = true;
  runner.Finish(Passed());
  EXPECT_THAT(runner.held(), IsEmpty());

  Must(rig.Submit());
  Must(rig.Submit("other"));
  FinishAllTasks(runner);
  EXPECT_EQ(rig.Job("2").verdict(), v1::VERDICT_PROVEN);
  EXPECT_EQ(rig.Job("1", "other").verdict(), v1::VERDICT_PROVEN);

  rig.holds_background_work = false;
  rig.FinishBackgroundWork();
  CatchBreaks(runner);
  EXPECT_EQ(rig.Job("1").verdict(), v1::VERDICT_CAUGHT);
}

TEST(LargeJobs, AResultThatWasStoredAndNotYetReplayedSurvivesACrash) {
  Rig rig({.max_inline_replay_bytes = 0});
  Must(rig.Submit());
  FakeRunner& runner = rig.AddRunner();
  rig.holds_background_work = true;
  runner.Finish(FixAnswer());

  rig.holds_background_work = false;
  rig.Restart();
  FinishAllTasks(runner);

  EXPECT_EQ(rig.Job("1").verdict(), v1::VERDICT_PROVEN);
}

TEST(LargeJobs, ResultsThatArriveDuringAReplayAreNotLost) {
  Rig rig({.max_inline_replay_bytes = 0});
  Must(rig.Submit());
  FakeRunner& runner = rig.AddRunner({.slots = 6});
  runner.Finish(FixAnswer());
  rig.holds_background_work = true;
  FinishAllTasks(runner);
  ASSERT_EQ(rig.Job("1").state(), v1::JOB_STATE_OPEN);

  rig.FinishBackgroundWork();
  rig.FinishBackgroundWork();

  EXPECT_EQ(rig.Job("1").verdict(), v1::VERDICT_PROVEN);
  EXPECT_THAT(rig.Ledger(), SizeIs(7));
}

TEST(LargeJobs, OneThatIsCancelledDuringAReplayStaysSoAndShowsItsFindings) {
  Rig rig({.max_inline_replay_bytes = 0});
  Must(rig.Submit());
  rig.holds_background_work = true;
  rig.AddRunner().Finish(FixAnswer());

  rig.Cancel("1");
  rig.FinishBackgroundWork();

  EXPECT_EQ(rig.Job("1").state(), v1::JOB_STATE_CANCELLED);
  EXPECT_EQ(rig.Job("1").commit().id(), "fix");
  EXPECT_THAT(rig.Records("1").tasks, SizeIs(1));
}

TEST(LargeJobs, OneThatOutgrowsItsLimitIsAborted) {
  Rig rig({.max_job_bytes = 1024 * kKibibyte});
  Must(Start(rig, Recipes(10)));
  FakeRunner& runner = rig.AddRunner();
  while (!runner.held().empty()) runner.Finish(Passed({Noise(300 * kKibibyte)}));

  EXPECT_EQ(rig.Job("1").state(), v1::JOB_STATE_ABORTED);
  EXPECT_THAT(rig.Job("1").reason(), HasSubstr("over 1 MiB"));
}

TEST(LargeJobs, OneWhoseFindingsRepeatAHugeResultIsAborted) {
  Rig rig;
  Must(Start(rig, Parse<v1::JobSpec>("admission {} time_travel { fix { revision: 'fix' } }")));
  FakeRunner& runner = rig.AddRunner();
  v1::TaskResult fix = FixAnswer("project { test_command: 'pytest' }");
  fix.mutable_inspect()->mutable_fix()->add_source_files(std::string(3000 * kKibibyte, 'x'));
  runner.Finish(fix);
  std::string cases;
  for (int number = 0; number < 6; ++number) {
    cases += fmt::format("tests {{ path: 'test.py' name: 't{}' argv: 'pytest' }}", number);
  }
  runner.Finish(Answer("changed_tests {" + cases + "}"));
  while (!runner.held().empty()) {
    const v1::Grant& grant = runner.held().front();
    runner.Finish(grant.task().has_run() ? RightAnswer(grant) : Answer("kept_files {}"));
  }

  const v1::Job stored = rig.Records("1").job();
  EXPECT_EQ(stored.state(), v1::JOB_STATE_ABORTED);
  EXPECT_THAT(stored.reason(), HasSubstr("findings take over 16 MiB"));
  EXPECT_THAT(stored.proofs(), IsEmpty());
}

TEST(LargeJobs, ATenantsOpenJobsAreBoundedTogetherAndAcrossARestart) {
  Rig rig({.max_open_bytes = 1024 * kKibibyte});
  rig.AddTenant("other");
  const v1::JobSpec large = Recipes(1, Noise(300 * kKibibyte));
  Must(Start(rig, large));
  Must(Start(rig, large));

  EXPECT_TRUE(IsError(Start(rig, large), absl::StatusCode::kResourceExhausted, "over 1 MiB"));
  rig.Restart();
  EXPECT_TRUE(IsError(Start(rig, large), absl::StatusCode::kResourceExhausted, "over 1 MiB"));
  EXPECT_TRUE(Start(rig, large, "other").ok());

  rig.Cancel("1");
  CatchBreaks(rig.AddRunner());
  rig.Step({[](Batch& batch) {
    EXPECT_EQ(batch.OpenBytes(kDefaultTenant), 0);
    return absl::OkStatus();
  }});
  EXPECT_TRUE(Start(rig, large).ok());
}

TEST(LargeJobs, RetentionDeletesOneInSeveralStepsAndKeepsItReadableMeanwhile) {
  Rig rig;
  Must(Start(rig, Recipes(1000, Noise(8 * kKibibyte))));
  CatchBreaks(rig.AddRunner());
  const coordinator::JobId id = {kDefaultTenant, 1};

  int steps = 0;
  const auto in_loop = [&](const coordinator::Event& event) {
    ++steps;
    EXPECT_EQ(Must(coordinator::LoadJob(rig.store(), id)).damage, "");
    rig.Step({event});
    return absl::OkStatus();
  };
  Must(coordinator::Sweep(rig.store(), in_loop, {}, rig.now().wall + absl::Hours(100 * 24), {}));
  EXPECT_GT(steps, 1);
  EXPECT_FALSE(rig.store().records().contains(coordinator::keys::Job(id)));
  for (const auto& [key, value] : rig.store().records()) {
    EXPECT_FALSE(key.starts_with(coordinator::keys::Tasks(id)));
    EXPECT_FALSE(key.starts_with(coordinator::keys::Chunks(id)));
  }
}

TEST(LargeJobs, TasksThatFormat1StoredWholeAreReadAsTheyWere) {
  Rig rig;
  Must(Start(rig, Recipes(2, Noise(50 * kKibibyte))));
  const coordinator::JobRecords chunked = rig.Records("1");
  coordinator::Writes whole;
  for (coordinator::TaskRecord task : chunked.tasks) {
    *task.mutable_task() = TaskOf(chunked, task);
    task.clear_chunks();
    whole[coordinator::keys::Task(chunked.id, task.number())] = task.SerializeAsString();
  }
  for (uint32_t number = 0; number < chunked.chunks.size(); ++number) {
    whole[coordinator::keys::Chunk(chunked.id, number)] = std::nullopt;
  }
  Must(rig.store().Commit(whole, coordinator::Durability::kSynced));
  rig.Restart();

  CatchBreaks(rig.AddRunner());

  const coordinator::JobRecords ended = rig.Records("1");
  EXPECT_EQ(ended.job().verdict(), v1::VERDICT_CAUGHT);
  for (const coordinator::TaskRecord& task : chunked.tasks) {
    EXPECT_TRUE(google::protobuf::util::MessageDifferencer::Equals(
        TaskOf(chunked, task), TaskOf(ended, ended.tasks.at(task.number() - 1))));
  }
}

}  // namespace
}  // namespace faultline::testing
