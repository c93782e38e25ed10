// Tests the runner's loop against a scripted coordinator.

#include "runner/daemon/runner.h"

#include <atomic>

#include "common/signals.h"
#include "runner/daemon/log_stream.h"
#include "runner/task/errors.h"
#include "tests/support/testing.h"

namespace faultline::testing {
namespace {

// A fake coordinator that grants one task, and records the request that completes it.
class FakeCoordinator final : public runner::CoordinatorClient {
 public:
  absl::StatusOr<v1::ExchangeResponse> Exchange(const v1::ExchangeRequest& request,
                                                absl::Duration /*timeout*/,
                                                const std::stop_token& stop) override {
    auto response = Parse<v1::ExchangeResponse>("lease_duration { seconds: 600 }");
    if (request.sequence() == 1) {
      *response.add_grants() = Parse<v1::Grant>("lease { tenant: '../up' job_id: '1' attempt: 1 }");
    } else if (!request.completions().empty()) {
      const absl::MutexLock lock(&mutex_);
      report_ = request;
    } else if (!request.draining() && !SleepFor(absl::Milliseconds(20), stop)) {
      return absl::UnavailableError("hung up");
    }
    return response;
  }

  absl::Status AppendLog(const v1::AppendLogRequest& /*request*/,
                         const std::stop_token& /*stop*/) override {
    return absl::OkStatus();
  }

  absl::StatusOr<v1::DownloadResponse> Download(const v1::DownloadRequest& /*request*/,
                                                const std::stop_token& /*stop*/) override {
    return Parse<v1::DownloadResponse>("content: 'damaged'");
  }

  absl::StatusOr<v1::CloneCredential> GetCloneCredential(
      const v1::GetCloneCredentialRequest& /*request*/, const std::stop_token& /*stop*/) override {
    return absl::UnimplementedError("too old");
  }

  std::optional<v1::ExchangeRequest> report() {
    const absl::MutexLock lock(&mutex_);
    return report_;
  }

 private:
  absl::Mutex mutex_;
  std::optional<v1::ExchangeRequest> report_;
};

v1::ExchangeRequest ReportOf(runner::Worker worker, runner::HealthMonitor::Checks checks = {},
                             bool dedicated = false) {
  FakeCoordinator coordinator;
  v1::RunnerProfile profile = runner::MakeProfile(1, {});
  profile.set_dedicated(dedicated);
  runner::Runner runner("s", profile, coordinator, std::move(worker), std::move(checks));
  const std::jthread thread([&runner] { EXPECT_TRUE(runner.Run().ok()); });
  EXPECT_TRUE(Eventually([&coordinator] { return coordinator.report().has_value(); }));
  runner.Quit();
  return coordinator.report().value();
}

runner::Worker Returning(const absl::Status& status) {
  return [status](const runner::TaskContext&, const v1::Task&) { return status; };
}

TEST(Runner, OnlyBadInputIsARefusal) {
  EXPECT_EQ(ReportOf(Returning(BadInput("no v2"))).completions(0).result().refusal(), "no v2");
  EXPECT_EQ(ReportOf(Returning(absl::NotFoundError("gone"))).completions(0).result().fault(),
            "gone");
}

TEST(Runner, ADeclinedErrorDeclinesTheTaskUnlessTheRunnerIsDedicated) {
  const absl::Status error = WithContext(
      runner::Declined(BadInput("not here"), runner::DeclineScope::kSameRepositories), "fetch");
  const v1::Completion declined = ReportOf(Returning(error)).completions(0);
  EXPECT_FALSE(declined.has_result());
  EXPECT_EQ(declined.decline().reason(), "fetch: not here");
  EXPECT_EQ(declined.decline().scope(), v1::Decline::SCOPE_SAME_REPOSITORIES);

  const v1::Completion refused = ReportOf(Returning(error), {}, /*dedicated=*/true).completions(0);
  EXPECT_FALSE(refused.has_decline());
  EXPECT_EQ(refused.result().refusal(), "fetch: not here");
}

TEST(Runner, ATaskThatIsDeclinedOnlyIfPossibleComesWithItsResult) {
  const auto report = ReportOf([](const runner::TaskContext& context, const v1::Task&) {
    context.decline_if_possible("no tool");
    return Parse<v1::TaskResult>("run { outcome: OUTCOME_DID_NOT_RUN cause: CAUSE_TOOL_MISSING }");
  });
  EXPECT_TRUE(report.completions(0).has_decline());
  EXPECT_TRUE(report.completions(0).has_result());
}

TEST(Runner, AFaultOfTheHostReturnsTheTaskAndReportsTheRunnerUnhealthy) {
  const v1::ExchangeRequest report =
      ReportOf(Returning(Fault("no sandbox")), {.thorough = [] { return Fault("no namespaces"); }});
  EXPECT_FALSE(report.completions(0).has_result());
  EXPECT_EQ(report.problem(), "no namespaces");
}

TEST(Runner, VerifiesDownloadsAndSanitisesTheTenantsName) {
  const auto worker = [](const runner::TaskContext& context, const v1::Task&) {
    EXPECT_THAT(context.tenant, Not(HasSubstr("/")));
    return context.download(std::string(64, 'a')).status();
  };
  EXPECT_THAT(ReportOf(worker).completions(0).result().fault(), HasSubstr("damaged"));
}

TEST(Runner, DiscardsTheResultOfStoppedWork) {
  FakeCoordinator coordinator;
  std::atomic<bool> started = false;
  const auto worker = [&started](const runner::TaskContext& context, const v1::Task&) {
    started = true;
    SleepFor(absl::InfiniteDuration(), context.stop);
    return Parse<v1::TaskResult>("run { outcome: OUTCOME_FAILED failures {} }");
  };
  runner::Runner runner("s", runner::MakeProfile(1, {}), coordinator, worker);
  std::jthread thread([&runner] { EXPECT_TRUE(runner.Run().ok()); });
  EXPECT_TRUE(Eventually([&started] { return started.load(); }));
  runner.Quit();
  thread.join();
  EXPECT_FALSE(coordinator.report().value().completions(0).has_result());
}

TEST(LogStream, SendsTheStartAndEndOfAnOversizedLogDespiteAnOutage) {
  std::string log;
  bool unavailable = true;
  runner::LogStream stream([&](uint64_t offset, const std::string& data, const std::stop_token&) {
    if (std::exchange(unavailable, false)) return absl::UnavailableError("away");
    log.replace(offset, std::string::npos, data);
    return absl::OkStatus();
  });
  stream.Write("first\n");
  for (int i = 0; i < 100; ++i) stream.Write(std::string(100'000, '.'));
  stream.Write("last\n");
  stream.Finish({});

  EXPECT_LT(log.size(), 2 << 20);
  EXPECT_TRUE(log.starts_with("first\n") && log.ends_with("last\n"));
  EXPECT_NE(log.find("bytes left out"), std::string::npos);
}

TEST(Runner, TheCloneLoginIsEmptyIfTheCoordinatorDoesNotImplementIt) {
  const auto report = ReportOf([](const runner::TaskContext& context, const v1::Task& /*task*/) {
    EXPECT_EQ(Must(context.clone_login()).password, "");
    return Parse<v1::TaskResult>("inspect {}");
  });
  EXPECT_TRUE(report.completions(0).result().has_inspect());
}

}  // namespace
}  // namespace faultline::testing
