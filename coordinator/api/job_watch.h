#pragma once

#include <functional>
#include <memory>

#include "coordinator/api/method.h"
#include "coordinator/api/server_call.h"

namespace faultline::coordinator {

// Serves a WatchJob call. Whenever the job may have changed, invokes the call's handler, which
// sends the job's current state once. `run` executes a function on a worker thread, and is used for
// each such update. Ends the call when the job has ended. Holds no thread while it waits for a
// change or for the client to read.
void StartJobWatch(const Backend& backend, std::shared_ptr<ServerCall> call, Call parsed,
                   std::function<void(std::function<void()>)> run);

}  // namespace faultline::coordinator
