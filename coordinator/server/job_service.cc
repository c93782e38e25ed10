#include <future>

#include "common/rpc/channel.h"
#include "coordinator/queries/content.h"
#include "coordinator/queries/job_queries.h"
#include "coordinator/server/services.h"
#include "coordinator/server/validation.h"
#include "faultline/v1/job_service.grpc.pb.h"

namespace faultline::coordinator {
namespace {

constexpr absl::Duration kLongestSilence = absl::Seconds(20);
// The synchronous API tells of a client that has left only when asked.
constexpr absl::Duration kHangUpCheck = absl::Milliseconds(500);

class JobService final : public v1::JobService::Service {
 public:
  explicit JobService(const Backend& backend) : backend_(backend) {}

  grpc::Status CreateJob(grpc::ServerContext* context, const v1::CreateJobRequest* request,
                         v1::Job* job) override {
    return Serve(*context, *job, [&](const std::string& tenant) {
      return AskCore<coordinator::CreateJob>(tenant, *request);
    });
  }

  grpc::Status CancelJob(grpc::ServerContext* context, const v1::CancelJobRequest* request,
                         v1::Job* job) override {
    return Serve(*context, *job, [&](const std::string& tenant) {
      return AskCore<coordinator::CancelJob>(tenant, *request);
    });
  }

  grpc::Status GetJob(grpc::ServerContext* context, const v1::GetJobRequest* request,
                      v1::Job* job) override {
    return Serve(*context, *job, [&](const std::string& tenant) {
      return coordinator::GetJob(backend_.store, ParseJobId(tenant, request->id()));
    });
  }

  grpc::Status ListJobs(grpc::ServerContext* context, const v1::ListJobsRequest* request,
                        v1::ListJobsResponse* page) override {
    return Serve(*context, *page, [&](const std::string& tenant) {
      return coordinator::ListJobs(backend_.store, tenant, *request);
    });
  }

  grpc::Status ReadLog(grpc::ServerContext* context, const v1::ReadLogRequest* request,
                       v1::ReadLogResponse* log) override {
    return Serve(*context, *log, [&](const std::string& tenant) {
      return coordinator::ReadLog(backend_.store, tenant, *request);
    });
  }

  grpc::Status Upload(grpc::ServerContext* context, const v1::UploadRequest* request,
                      v1::UploadResponse* response) override {
    return Serve(*context, *response->mutable_digest(), [&](const std::string& tenant) {
      return PutUpload(backend_.store, tenant, request->content());
    });
  }

  grpc::Status WatchJob(grpc::ServerContext* context, const v1::WatchJobRequest* request,
                        grpc::ServerWriter<v1::Job>* writer) override {
    return ToGrpc(Stream(*context, request->id(), *writer));
  }

 private:
  template <typename Response, typename Handler>
  grpc::Status Serve(const grpc::ServerContext& context, Response& response, Handler handle) {
    return ToGrpc([&]() -> absl::Status {
      ASSIGN_OR_RETURN(const std::string tenant, backend_.Admit(context, TokenRecord::ROLE_ADMIN));
      ASSIGN_OR_RETURN(response, handle(tenant));
      return absl::OkStatus();
    }());
  }

  template <typename JobEvent, typename Request>
  absl::StatusOr<v1::Job> AskCore(const std::string& tenant, const Request& request) {
    RETURN_IF_ERROR(Validate(request));
    const auto promise = std::make_shared<std::promise<absl::StatusOr<v1::Job>>>();
    const auto keep = [promise](absl::StatusOr<v1::Job> job) {
      promise->set_value(std::move(job));
    };
    std::future<absl::StatusOr<v1::Job>> answer = promise->get_future();
    backend_.loop.Post(JobEvent{tenant, request, SureReply<v1::Job>(keep)});
    return answer.get();
  }

  absl::Status Stream(const grpc::ServerContext& context, const std::string& job_id,
                      grpc::ServerWriter<v1::Job>& writer) {
    using Wake = Watchers::Watch::Wake;
    ASSIGN_OR_RETURN(const std::string tenant, backend_.Admit(context, TokenRecord::ROLE_ADMIN));
    const JobId id = ParseJobId(tenant, job_id);
    Watchers::Watch watch(backend_.watchers, id);
    while (true) {
      ASSIGN_OR_RETURN(const v1::Job job, coordinator::GetJob(backend_.store, id));
      if (!writer.Write(job)) return absl::CancelledError();
      if (job.state() != v1::JOB_STATE_OPEN) return absl::OkStatus();

      const absl::Time resend = SteadyNow() + kLongestSilence - kHangUpCheck;
      Wake wake = Wake::kTimeout;
      while (wake == Wake::kTimeout && SteadyNow() < resend && !context.IsCancelled()) {
        wake = watch.Wait(kHangUpCheck);
      }
      if (wake == Wake::kClosed) return absl::UnavailableError("the coordinator is stopping");
    }
  }

  const Backend& backend_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeJobService(const Backend& backend) {
  return std::make_unique<JobService>(backend);
}

}  // namespace faultline::coordinator
