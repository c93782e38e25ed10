#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "common/rpc/endpoint.h"
#include "faultline/v1/job_service.pb.h"

namespace faultline::cli {

// The API as the CLI uses it. Calls are repeated while the coordinator is away: briefly if it has
// never answered, and for long enough to outlast a restart if it has. After that the error is
// Unavailable, and after a stop request it is Cancelled. Strings are as on the wire: escaped.
class Client {
 public:
  struct Patience {
    absl::Duration at_first;
    absl::Duration later;
  };

  Client(Endpoint endpoint, Patience patience);
  ~Client();

  absl::StatusOr<v1::Job> CreateJob(const v1::CreateJobRequest& request,
                                    const std::stop_token& stop);
  absl::StatusOr<v1::Job> GetJob(const std::string& id, const std::stop_token& stop);
  absl::StatusOr<v1::ListJobsResponse> ListJobs(const v1::ListJobsRequest& request,
                                                const std::stop_token& stop);
  absl::StatusOr<v1::Job> CancelJob(const std::string& id, const std::string& reason,
                                    const std::stop_token& stop);
  absl::StatusOr<v1::ReadLogResponse> ReadLog(const v1::ReadLogRequest& request,
                                              const std::stop_token& stop);
  absl::Status Upload(std::string content, const std::stop_token& stop);
  absl::StatusOr<std::string> CreateRunnerToken(const std::stop_token& stop);

  // Calls `on_change` with each open state of the job, and returns its final one.
  absl::StatusOr<v1::Job> WatchJob(const std::string& id,
                                   const std::function<void(const v1::Job&)>& on_change,
                                   const std::stop_token& stop);

 private:
  struct Stubs;

  absl::Status Persist(const std::function<absl::Status()>& attempt, const std::stop_token& stop);

  template <typename Response, typename Stub, typename Method, typename Request>
  absl::StatusOr<Response> Invoke(Stub& stub, Method method, const Request& request,
                                  const std::stop_token& stop);

  Endpoint endpoint_;
  Patience patience_;
  std::unique_ptr<Stubs> stubs_;
  absl::Time last_answer_ = absl::InfinitePast();
};

}  // namespace faultline::cli
