#include "cli/client/client.h"

#include <algorithm>

#include "absl/time/clock.h"
#include "common/clock.h"
#include "common/rpc/channel.h"
#include "common/signals.h"
#include "common/text.h"
#include "faultline/v1/access_service.grpc.pb.h"
#include "faultline/v1/job_service.grpc.pb.h"

namespace faultline::cli {
namespace {

constexpr absl::Duration kCallTimeout = absl::Seconds(25);
// A watch is renewed this often, so that a connection that died in silence is noticed.
constexpr absl::Duration kWatchTimeout = absl::Minutes(1);
// The slowest upload that is waited for.
constexpr int64_t kBytesPerSecond = 100'000;

using Jobs = v1::JobService::Stub;
using Access = v1::AccessService::Stub;

template <typename Request>
Request About(const std::string& id) {
  Request request;
  request.set_id(EscapeBytes(id));
  return request;
}

}  // namespace

struct Client::Stubs {
  explicit Stubs(std::shared_ptr<grpc::Channel> opened) : channel(std::move(opened)) {}

  std::shared_ptr<grpc::Channel> channel;
  Jobs jobs{channel};
  Access access{channel};
};

Client::Client(Endpoint endpoint, Patience patience)
    : endpoint_(std::move(endpoint)),
      patience_(patience),
      stubs_(std::make_unique<Stubs>(OpenChannel(endpoint_))) {}

Client::~Client() = default;

absl::Status Client::Persist(const std::function<absl::Status()>& attempt,
                             const std::stop_token& stop) {
  const absl::Time start = SteadyNow();
  while (true) {
    absl::Status status = attempt();
    if (!IsTransient(status)) {
      last_answer_ = SteadyNow();
      return status;
    }
    if (stop.stop_requested()) return absl::CancelledError("interrupted");

    const bool has_answered = last_answer_ != absl::InfinitePast();
    const absl::Duration waited = SteadyNow() - std::max(start, last_answer_);
    if (waited > (has_answered ? patience_.later : patience_.at_first)) {
      return Error(absl::StatusCode::kUnavailable, "cannot reach {}: {}", endpoint_.name,
                   MessageOf(status));
    }
    // A channel reconnects only while something waits on it.
    constexpr absl::Duration kPause = absl::Milliseconds(25);
    stubs_->channel->WaitForConnected(absl::ToChronoTime(absl::Now() + 4 * kPause));
    SleepFor(kPause, stop);
  }
}

template <typename Response, typename Stub, typename Method, typename Request>
absl::StatusOr<Response> Client::Invoke(Stub& stub, Method method, const Request& request,
                                        const std::stop_token& stop) {
  const auto size = static_cast<int64_t>(request.ByteSizeLong());
  Response response;
  const auto attempt = [&] {
    Call call(endpoint_, kCallTimeout + absl::Seconds(size / kBytesPerSecond), stop);
    return FromGrpc((stub.*method)(call.context(), request, &response));
  };
  RETURN_IF_ERROR(Persist(attempt, stop));
  return response;
}

absl::StatusOr<v1::Job> Client::CreateJob(const v1::CreateJobRequest& request,
                                          const std::stop_token& stop) {
  return Invoke<v1::Job>(stubs_->jobs, &Jobs::CreateJob, request, stop);
}

absl::StatusOr<v1::Job> Client::GetJob(const std::string& id, const std::stop_token& stop) {
  return Invoke<v1::Job>(stubs_->jobs, &Jobs::GetJob, About<v1::GetJobRequest>(id), stop);
}

absl::StatusOr<v1::ListJobsResponse> Client::ListJobs(const v1::ListJobsRequest& request,
                                                      const std::stop_token& stop) {
  return Invoke<v1::ListJobsResponse>(stubs_->jobs, &Jobs::ListJobs, request, stop);
}

absl::StatusOr<v1::Job> Client::CancelJob(const std::string& id, const std::string& reason,
                                          const std::stop_token& stop) {
  auto request = About<v1::CancelJobRequest>(id);
  request.set_reason(EscapeBytes(reason));
  return Invoke<v1::Job>(stubs_->jobs, &Jobs::CancelJob, request, stop);
}

absl::StatusOr<v1::ReadLogResponse> Client::ReadLog(const v1::ReadLogRequest& request,
                                                    const std::stop_token& stop) {
  return Invoke<v1::ReadLogResponse>(stubs_->jobs, &Jobs::ReadLog, request, stop);
}

absl::Status Client::Upload(std::string content, const std::stop_token& stop) {
  v1::UploadRequest request;
  request.set_content(std::move(content));
  return Invoke<v1::UploadResponse>(stubs_->jobs, &Jobs::Upload, request, stop).status();
}

absl::StatusOr<std::string> Client::CreateRunnerToken(const std::stop_token& stop) {
  ASSIGN_OR_RETURN(const auto response,
                   Invoke<v1::CreateRunnerTokenResponse>(stubs_->access, &Access::CreateRunnerToken,
                                                         v1::CreateRunnerTokenRequest(), stop));
  return response.token();
}

absl::StatusOr<v1::Job> Client::WatchJob(const std::string& id,
                                         const std::function<void(const v1::Job&)>& on_change,
                                         const std::stop_token& stop) {
  v1::Job job;
  const auto attempt = [&] {
    Call call(endpoint_, kWatchTimeout, stop);
    const auto stream = stubs_->jobs.WatchJob(call.context(), About<v1::WatchJobRequest>(id));
    while (stream->Read(&job)) {
      last_answer_ = SteadyNow();
      if (job.state() == v1::JOB_STATE_OPEN) on_change(job);
    }
    return FromGrpc(stream->Finish());
  };
  RETURN_IF_ERROR(Persist(attempt, stop));
  return job;
}

}  // namespace faultline::cli
