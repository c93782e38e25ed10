// Turns the handler of an API call into an event for the event loop.
#pragma once

#include <concepts>
#include <utility>

#include "coordinator/core/batch.h"
#include "coordinator/core/event.h"

namespace faultline::coordinator {

// Runs a handler and queues its result as the reply. Takes the same parameters as the handler.
template <typename Response, typename Handler>
struct ReplyingHandler {
  template <typename... Control>
    requires std::invocable<Handler&, Batch&, Control&...>
  absl::Status operator()(Batch& batch, Control&... control) {
    absl::StatusOr<Response> response = handle(batch, control...);
    absl::Status status = response.status();
    batch.Send(std::move(reply), std::move(response));
    return status;
  }

  Handler handle;
  Reply<Response> reply;
};

// Returns an event that runs `handle` and passes its response or error to `reply`. Like any Event,
// the handler takes a Batch, optionally followed by a JobControl or a RunnerControl.
template <typename Response, typename Handler>
Event CallEvent(Handler handle, Reply<Response> reply) {
  return ReplyingHandler<Response, Handler>{std::move(handle), std::move(reply)};
}

}  // namespace faultline::coordinator
