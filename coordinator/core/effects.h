// What the core asks to have done.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "coordinator/store/keys.h"
#include "coordinator/store/store.h"
#include "faultline/v1/findings.pb.h"
#include "faultline/v1/run.pb.h"
#include "faultline/v1/usage_service.pb.h"

namespace faultline::coordinator {

struct Turn;

// Like the core, an event reads no clock and does no I/O. If it fails and has changed no job, its
// writes are undone.
using Event = std::function<absl::Status(Turn&)>;

// Work for another thread, which may take long. The event that it returns must be given to the core
// that asked for it.
struct BackgroundWork {
  std::string tenant;
  std::function<Event()> run;
};

// Called at most once, and only after the writes that it speaks of are on disk. Must not block.
template <typename Response>
using Reply = std::function<void(absl::StatusOr<Response>)>;

// For the operator's log and metrics.
struct Observations {
  struct Note {
    JobId job;
    std::string text;
  };
  struct Wait {
    std::string pool;
    absl::Duration length;
  };

  std::vector<Note> notes;
  // What went wrong without stopping the core, such as a damaged record.
  std::vector<absl::Status> errors;
  std::vector<Wait> waits;
  std::vector<v1::UsageEntry> attempts;
  std::vector<v1::Outcome> outcomes;
  // Each ended job's verdict, or else its state.
  std::vector<std::string> job_results;
};

// To be carried out in this order: commit and sync the writes, and only then the rest.
struct Effects {
  Writes writes;
  std::vector<std::function<void()>> replies;
  std::vector<JobId> changed_jobs;
  std::vector<BackgroundWork> background;
  Observations observations;
};

}  // namespace faultline::coordinator
