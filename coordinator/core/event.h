// Events: the inputs of `Core`, the coordinator's state machine, which runs several events in each
// step (one iteration of the event loop, with one commit).
#pragma once

#include <functional>
#include <optional>
#include <variant>

#include "absl/status/statusor.h"

namespace faultline::coordinator {

class Batch;
class JobControl;
class RunnerControl;

// An event's parameters state what it may change: records alone, jobs too, or runners too.
using RecordEvent = std::function<absl::Status(Batch&)>;
using JobEvent = std::function<absl::Status(Batch&, JobControl&)>;
using RunnerEvent = std::function<absl::Status(Batch&, RunnerControl&)>;

// A function that runs inside a step of the core. It must not read a clock or do I/O. If it returns
// an error and has changed no job, its writes are undone.
using Event = std::variant<RecordEvent, JobEvent, RunnerEvent>;

// Returns the next event of a step, or nullopt when the step has no more. Each call comes after the
// previous event has finished.
using EventSource = std::function<std::optional<Event>()>;

// Receives a call's response. Called at most once, after the step's writes are committed. Must not
// block.
template <typename Response>
using Reply = std::function<void(absl::StatusOr<Response>)>;

}  // namespace faultline::coordinator
