// Probes, metrics, logs and settings.

#include <csignal>

#include "common/text.h"
#include "google/protobuf/struct.pb.h"
#include "tests/e2e/fleet/operator.h"

namespace faultline::testing {
namespace {

// Returns the job ids in a log. Each line must be a JSON object.
std::vector<std::string> JobsNamedIn(const std::string& log) {
  std::vector<std::string> jobs;
  for (const std::string_view line : Lines(log)) {
    google::protobuf::Struct event;
    Must(FromJson(line, event));
    if (event.fields().contains("job")) jobs.push_back(event.fields().at("job").string_value());
  }
  return jobs;
}

class Monitoring : public ::testing::Test {
 protected:
  GitRepo repo_;
};

TEST_F(Monitoring, MetricsFollowAJobFromTheBacklogToItsVerdict) {
  Fleet fleet(repo_);
  const auto metrics = [&] { return HttpGet(fleet.http_port(), "/metrics"); };
  EXPECT_EQ(HttpGet(fleet.http_port(), "/healthz"), "200 ok\n");
  EXPECT_EQ(HttpGet(fleet.http_port(), "/readyz"), "200 ok\n");

  ChildProgram prove = fleet.Start(With(CommitQuickFix(repo_), {"--pool", "gpu"}));
  ASSERT_TRUE(Eventually([&] { return Contains(metrics(), R"(backlog_tasks{pool="gpu"} 1)"); }));
  const ChildProgram& runner = fleet.AddRunner({"--http-listen", "127.0.0.1:0"}, {"--pool", "gpu"});
  ASSERT_TRUE(Concluded(prove.Wait(), v1::VERDICT_PROVEN, 0));

  const std::string after = metrics();
  for (const char* line : {
           R"(faultline_backlog_tasks{pool="gpu"} 0)",
           R"(faultline_slots{hosted="false",pool="gpu"} 2)",
           R"(faultline_task_wait_seconds_count{pool="gpu"} 7)",
           R"(faultline_runs_total{outcome="failed"} 3)",
           R"(faultline_jobs_total{result="proven"} 1)",
           R"(faultline_sandbox_seconds_total{billed="true",hosted="false",pool="gpu"})",
           "faultline_lease_expiries_total 0",
           "faultline_commit_seconds_count",
       }) {
    EXPECT_THAT(after, HasSubstr(line));
  }
  EXPECT_THAT(HttpGet(runner.AwaitLog("serving HTTP on port "), "/metrics"),
              HasSubstr(R"(faultline_runner_tasks_total{result="passed"} 3)"));
}

TEST_F(Monitoring, ARunnerWithNoCoordinatorIsAliveAndNotReady) {
  Fleet fleet(repo_);
  const Arguments flags = {"--token-file", fleet.Save({"runners", "token"}), "--http-listen",
                           "127.0.0.1:0"};
  fleet.coordinator().Signal(SIGSTOP);
  const ChildProgram runner(Arguments{"faultline-runner"} + flags, "/",
                            fleet.RunnerSettings("cache"));
  const std::string port = runner.AwaitLog("serving HTTP on port ");
  EXPECT_EQ(HttpGet(port, "/healthz"), "200 ok\n");
  EXPECT_EQ(HttpGet(port, "/readyz"), "503 joining\n");

  fleet.coordinator().Signal(SIGCONT);
  EXPECT_TRUE(Eventually([&] { return HttpGet(port, "/readyz") == "200 ok\n"; }));
  fleet.coordinator().Signal(SIGTERM);
  EXPECT_EQ(fleet.coordinator().Wait().exit_code, 0);
  EXPECT_TRUE(Eventually([&] { return HttpGet(port, "/readyz").starts_with("503"); }));
}

TEST_F(Monitoring, LogsAreJsonWithJobIdsAndNoSecrets) {
  const ChildProgram coordinator(
      {"faultline-coordinator", "--data-dir", "data", "--listen", "127.0.0.1:0"}, repo_.scratch());
  const std::string port(Split(coordinator.AwaitLog("gRPC on port "), '"').front());
  const Environment env = {{"FAULTLINE_SERVER", "grpc://127.0.0.1:" + port},
                           {"FAULTLINE_TOKEN_FILE", repo_.scratch() / "data/admin.token"}};
  Must(WriteFile(repo_.scratch() / "join", Faultline(repo_, {"runners", "token"}, env).out));
  const ChildProgram runner(
      {"faultline-runner", "--token-file", "join", "--cache-dir", "cache", "--allow-repo", "."},
      repo_.scratch(), env);

  const Arguments prove = With(CommitQuickFix(repo_), {"--env", "PASSWORD=sesame"});
  ASSERT_TRUE(Concluded(Faultline(repo_, prove, env), v1::VERDICT_PROVEN, 0));
  for (const std::string& log : {coordinator.err(), runner.err()}) {
    EXPECT_THAT(JobsNamedIn(log), AllOf(Not(IsEmpty()), ::testing::Each("1")));
    EXPECT_THAT(log, AllOf(Not(HasSubstr("flt.")), Not(HasSubstr("sesame"))));
    EXPECT_THAT(log, Not(HasSubstr(R"("level":"error")")));
  }
}

TEST_F(Monitoring, FlagsOverrideVariablesWhichOverrideTheFile) {
  const Fleet fleet(repo_);
  repo_.Write(
      {{"runner.toml", "\xEF\xBB\xBFname = 'file'\r\nslots = 7\r\nlabel = ['a', 'b']\r\n"}});
  Environment settings = fleet.RunnerSettings("cache");
  settings["FAULTLINE_TOKEN_FILE"] = fleet.Save({"runners", "token"});
  settings["FAULTLINE_NAME"] = "variable";
  settings["FAULTLINE_SLOTS"] = "3";
  const ChildProgram runner({"faultline-runner", "--config", "runner.toml", "--name", "flag"},
                            repo_.path(), settings);
  runner.AwaitLog("info connected");

  const v1::Runner joined = RunnersOf(fleet).at(0);
  EXPECT_EQ(joined.name(), "flag");
  EXPECT_EQ(joined.slots(), 3);
  EXPECT_THAT(joined.labels(), ElementsAre("a", "b"));
}

TEST_F(Monitoring, ABadSettingIsRefusedWithItsLocation) {
  const auto start = [&](const std::string& file, const Environment& env = {}) {
    repo_.Write({{"c.toml", "data-dir = 'data'\nlisten = '127.0.0.1:0'\n" + file}});
    return ChildProgram({"faultline-coordinator", "--config", "c.toml"}, repo_.path(), env).Wait();
  };
  EXPECT_TRUE(Refused(start("leese = '5s'"), "c.toml:3: there is no setting 'leese'"));
  EXPECT_TRUE(Refused(start("lease = 'soon'"), "c.toml:3"));
  EXPECT_TRUE(Refused(start("lease = "), "c.toml:3"));
  EXPECT_TRUE(Refused(start("lease = '5ms'"), "at least 1s"));
  EXPECT_TRUE(Refused(start("", {{"FAULTLINE_MAX_ATTEMPTS", "0"}}), "FAULTLINE_MAX_ATTEMPTS"));
}

}  // namespace
}  // namespace faultline::testing
