// faultline-load: what one real coordinator holds, measured on loopback. docs/scale.md has figures.

#include <atomic>
#include <csignal>
#include <thread>

#include "common/capabilities.h"
#include "common/clock.h"
#include "common/flags/command.h"
#include "common/rpc/channel.h"
#include "common/text.h"
#include "faultline/v1/job_service.pb.h"
#include "faultline/v1/runner_service.pb.h"
#include "tests/e2e/support/fleet.h"
#include "tests/proof/support/play.h"

namespace faultline::testing {
namespace {

constexpr int kSubmitters = 32;
constexpr int kRunners = 32;
constexpr int kSlots = 4;
// One question about the fix, and six runs.
constexpr uint32_t kTasksInAJob = 7;

Endpoint EndpointWith(const Fleet& fleet, std::string token) {
  return {.target = "ipv4:127.0.0.1:" + fleet.port(), .token = std::move(token)};
}

// In seconds.
double TimeOnThreads(int threads, const std::function<void()>& work) {
  const absl::Time start = SteadyNow();
  {
    std::vector<std::jthread> running;
    running.reserve(threads);
    for (int i = 0; i < threads; ++i) running.emplace_back(work);
  }
  return absl::ToDoubleSeconds(SteadyNow() - start);
}

std::string PeakMemory(pid_t process) {
  const std::string status = Must(ReadFile(fmt::format("/proc/{}/status", process)));
  const uint64_t kibibytes = std::stoull(status.substr(status.find("VmHWM:") + 6));
  return fmt::format("{} MiB", kibibytes / 1024);
}

void SubmitJobs(const Endpoint& endpoint, std::atomic<int64_t>& left) {
  const Channel channel(endpoint);
  const auto request = Parse<v1::CreateJobRequest>(R"(spec {
    repository { url: "https://git.example.com/shop.git" }
    command { argv: "pytest" }
    time_travel { fix { revision: "v2" } }
  })");
  for (v1::Job job; left-- > 0;) Must(channel.Call(request, job, {}));
}

// A runner that executes nothing, and gives the answers of a proof.
void AnswerTasks(const Fleet& fleet, const std::string& join_token, std::atomic<int64_t>& left,
                 std::stop_source& done) {
  v1::JoinResponse joined;
  Must(Channel(EndpointWith(fleet, join_token)).Call(v1::JoinRequest(), joined, {}));
  const Channel channel(EndpointWith(fleet, joined.credential()));
  const v1::TaskResult fix = TheFix();
  const v1::TaskResult red = Failed();
  const v1::TaskResult green = Passed();

  v1::ExchangeRequest request;
  request.set_session_id("load");
  request.mutable_profile()->set_slots(kSlots);
  for (const std::string& known : KnownCapabilities())
    request.mutable_profile()->add_capabilities(known);
  while (true) {
    request.set_sequence(request.sequence() + 1);
    v1::ExchangeResponse response;
    const absl::Status status = channel.Call(request, response, {.stop = done.get_token()});
    if (done.stop_requested()) return;
    Must(status);
    left -= request.completions_size();
    if (left <= 0) done.request_stop();

    request.clear_profile();
    request.clear_completions();
    for (const v1::Grant& grant : response.grants()) {
      v1::Completion& completion = *request.add_completions();
      *completion.mutable_lease() = grant.lease();
      const bool before = grant.task().run().tree().commit() == "before";
      *completion.mutable_result() = grant.task().has_inspect() ? fix : (before ? red : green);
    }
  }
}

absl::StatusOr<int> Measure(uint32_t jobs) {
  const GitRepo repo;
  Fleet fleet(repo, {"--request-rate", "10000000", "--max-open-jobs", std::to_string(jobs)});
  const Endpoint endpoint = EndpointWith(fleet, Must(ReadToken(fleet.env["FAULTLINE_TOKEN_FILE"])));

  std::atomic<int64_t> left = jobs;
  const double submitting = TimeOnThreads(kSubmitters, [&] { SubmitJobs(endpoint, left); });
  fmt::print("{} jobs submitted: {:.0f} a second, in {} of memory\n", jobs, jobs / submitting,
             PeakMemory(fleet.coordinator().pid()));

  fleet.coordinator().Signal(SIGKILL);
  fleet.coordinator().Wait();
  fmt::print("serving {:.1f} s after kill -9\n",
             TimeOnThreads(1, [&] { fleet.StartCoordinator(); }));

  const std::string token = Must(ReadToken(fleet.Save({"runners", "token", "--reusable"})));
  const int64_t tasks = int64_t{jobs} * kTasksInAJob;
  left = tasks;
  std::stop_source done;
  const double working = TimeOnThreads(kRunners, [&] { AnswerTasks(fleet, token, left, done); });
  fmt::print("{} tasks leased, accepted and metered: {:.0f} a second, in {} of memory\n", tasks,
             static_cast<double>(tasks) / working, PeakMemory(fleet.coordinator().pid()));

  v1::ListJobsRequest open;
  open.set_open_only(true);
  const bool all_ended = Eventually([&] {
    v1::ListJobsResponse list;
    return Channel(endpoint).Call(open, list, {}).ok() && list.jobs().empty();
  });
  if (!all_ended) return Fault("some jobs never ended");
  return kExitGood;
}

}  // namespace
}  // namespace faultline::testing

int main(int argc, char** argv) {
  faultline::Command command("faultline-load", "Measures one coordinator on loopback.");
  uint32_t jobs = 20'000;
  command.Add("--jobs N", jobs, "(default: 20000)").Between(1, 1'000'000);
  command.OnRun([&jobs] { return faultline::testing::Measure(jobs); });
  return command.Main(argc, argv);
}
