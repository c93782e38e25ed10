// Live display of a job that has not ended yet.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <thread>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "cli/view/console.h"
#include "faultline/v1/job.pb.h"

namespace faultline::cli {

// Shows an open job. On a terminal the job is redrawn in place, and erased when this object is
// destroyed. In a pipe each finished run gets one plain line.
class Progress {
 public:
  explicit Progress(const Stream& stream);
  ~Progress();

  void Update(const v1::Job& job);

 private:
  void Redraw() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void PrintNewRuns(const v1::Job& job);
  // Returns the escape sequence that erases all lines drawn so far.
  std::string EraseSequence() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const Stream& stream_;
  const absl::Time start_;
  // The numbers of the tasks that have been printed. 0 stands for the job's opening line.
  std::set<uint32_t> printed_;
  std::string waiting_reason_;
  int times_waited_ = 0;

  absl::Mutex mutex_;
  std::optional<v1::Job> job_ ABSL_GUARDED_BY(mutex_);
  std::size_t lines_drawn_ ABSL_GUARDED_BY(mutex_) = 0;

  std::jthread ticker_;
};

}  // namespace faultline::cli
