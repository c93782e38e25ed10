#pragma once

#include <functional>
#include <memory>

#include "coordinator/api/method.h"
#include "coordinator/api/server_call.h"

namespace faultline::coordinator {

// Serves WatchJob: runs the call's handler, which sends the job once, whenever there may be news,
// and ends the call when the job has ended. It does so through `run`, and holds no thread while it
// waits for a change or for its client to read.
void StartJobWatch(const Backend& backend, std::shared_ptr<ServerCall> call, Call parsed,
                   std::function<void(std::function<void()>)> run);

}  // namespace faultline::coordinator
