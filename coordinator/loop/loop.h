#pragma once

#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "common/concurrency/worker_pool.h"
#include "coordinator/core/core.h"
#include "coordinator/loop/fair_queue.h"

namespace faultline::coordinator {

// A reply that is sure to be sent: if it is dropped unused, it answers Unavailable. So no caller
// hangs, however the loop ends.
template <typename Response>
Reply<Response> GuaranteeReply(Reply<Response> reply) {
  struct Guard {
    Reply<Response> reply;
    ~Guard() {
      if (reply) reply(absl::UnavailableError("the coordinator is stopping"));
    }
  };
  auto guard = std::make_shared<Guard>();
  guard->reply = std::move(reply);
  return [guard](absl::StatusOr<Response> response) {
    std::exchange(guard->reply, nullptr)(std::move(response));
  };
}

// The one thread that runs the core: it drains the waiting events, commits one synced batch, and
// only then replies. Events that arrive during a commit share the next, and tenants share the
// loop's time as FairQueue says. Thread-safe.
class Loop {
 public:
  // Both are called on the loop's thread.
  struct Hooks {
    // After each turn's replies. The time is zero if there was nothing to commit.
    std::function<void(const Effects&, absl::Duration commit_time)> after_step;
    // Once, if the store fails. The loop has then ended.
    std::function<void(absl::Status)> on_failure;
  };

  Loop(Core core, Store& store, Hooks hooks);
  ~Loop() { Stop(); }

  // A tenant's events run in order, on its share of the time. The coordinator's own name no tenant.
  // Once the loop has ended, events are dropped.
  void Post(Event event, const std::string& tenant = "");

  // Runs `handle` in the loop, and waits until its effects are on disk.
  template <typename Response>
  absl::StatusOr<Response> Ask(std::function<absl::StatusOr<Response>(Turn&)> handle,
                               const std::string& tenant = "") {
    const auto promise = std::make_shared<std::promise<absl::StatusOr<Response>>>();
    std::future<absl::StatusOr<Response>> answer = promise->get_future();
    const auto keep = [promise](absl::StatusOr<Response> got) {
      promise->set_value(std::move(got));
    };
    Post(CallEvent(std::move(handle), GuaranteeReply<Response>(keep)), tenant);
    return answer.get();
  }

  // Ends the loop after its present batch, and drops the replies that it still holds.
  void Stop();

 private:
  absl::Status Run(Core core);

  // Waits for events or the deadline. Nothing if the loop should end.
  std::optional<std::vector<FairQueue::Lane>> Drain(absl::Time deadline);
  absl::Status Serve(Core& core, std::vector<FairQueue::Lane> lanes);
  void Close();

  Store& store_;
  const Hooks hooks_;

  absl::Mutex mutex_;
  absl::CondVar posted_;
  FairQueue queue_ ABSL_GUARDED_BY(mutex_);
  bool closed_ ABSL_GUARDED_BY(mutex_) = false;

  WorkerPool background_{{.max_threads = 32, .max_threads_per_key = 1, .niceness = 5}};
  std::thread thread_;
};

// "Persist, then send": one turn of the core, carried out. Returns its effects, and how long their
// commit took by `clock`. After an error the core must be thrown away. The caller runs the
// background work.
struct StepResult {
  Effects effects;
  absl::Duration commit_time;
};
absl::StatusOr<StepResult> RunStep(Core& core, Store& store, const std::vector<Event>& events,
                                   const std::function<Moment()>& clock);

}  // namespace faultline::coordinator
