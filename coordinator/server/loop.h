#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "coordinator/core/core.h"
#include "coordinator/server/watchers.h"

namespace faultline::coordinator {

// The one thread that runs the core: it drains the waiting events, commits one synced batch, and
// only then replies. Events that arrive during a commit share the next. Thread-safe.
class Loop {
 public:
  // `on_failure` is called once, on the loop's thread, if the store fails. The loop then ends.
  Loop(Core core, Store& store, Watchers& watchers, std::function<void(absl::Status)> on_failure);
  ~Loop() { Stop(); }

  // Once the loop has ended, events are dropped.
  void Post(Event event);

  // Ends the loop after its present batch, and drops the replies that it still holds.
  void Stop();

 private:
  absl::Status Run(Core core);

  // Waits for events or the deadline. Nothing if the loop should end.
  std::optional<std::vector<Event>> Drain(absl::Time deadline);
  void Close();

  Store& store_;
  Watchers& watchers_;

  absl::Mutex mutex_;
  std::vector<Event> events_ ABSL_GUARDED_BY(mutex_);
  bool closed_ ABSL_GUARDED_BY(mutex_) = false;

  std::thread thread_;
};

// A reply that is sure to be sent: if it is dropped unused, it answers Unavailable. So no caller
// hangs, however the loop ends.
template <typename Response>
Reply<Response> SureReply(Reply<Response> reply) {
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

}  // namespace faultline::coordinator
