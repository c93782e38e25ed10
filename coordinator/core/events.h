// What the core is told, and what it asks to have done.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "coordinator/store/keys.h"
#include "coordinator/store/store.h"
#include "faultline/v1/job_service.pb.h"
#include "faultline/v1/runner_service.pb.h"

namespace faultline::coordinator {

// Called at most once, and only after the writes that it speaks of are on disk. Must not block.
template <typename Response>
using Reply = std::function<void(absl::StatusOr<Response>)>;

struct CreateJob {
  std::string tenant;
  // Already validated.
  v1::CreateJobRequest request;
  Reply<v1::Job> reply;
};

struct CancelJob {
  std::string tenant;
  v1::CancelJobRequest request;
  Reply<v1::Job> reply;
};

struct Exchange {
  std::string tenant;
  // Already validated.
  v1::ExchangeRequest request;
  Reply<v1::ExchangeResponse> reply;
};

// A runner no longer waits for the reply to an exchange.
struct HangUp {
  std::string tenant;
  std::string runner_id;
  uint64_t sequence = 0;
};

using Event = std::variant<CreateJob, CancelJob, Exchange, HangUp>;

// To be carried out in this order: commit and sync the writes, and only then the rest.
struct Effects {
  Writes writes;
  std::vector<std::function<void()>> replies;
  std::vector<JobId> changed_jobs;
  // Lines for the operator's log.
  std::vector<std::string> notes;
};

}  // namespace faultline::coordinator
