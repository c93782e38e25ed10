#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "common/status.h"

namespace faultline::bench {

// The payload is about the size of a run task.
inline const std::string kPayload(256, 'x');

// One connection's protocol with a queue. It repeatedly adds, takes and acknowledges a task.
class Worker {
 public:
  virtual ~Worker() = default;

  virtual std::string FirstRequest() = 0;

  // Consumes received bytes, and returns the bytes to send, which are empty until a reply is
  // complete.
  virtual absl::StatusOr<std::string> Receive(std::string_view bytes) = 0;

  // Returns the number of tasks whose acknowledgement the queue has confirmed.
  virtual int64_t tasks_done() const = 0;
};

// Returns a worker for Redis Streams. Each step handles `depth` tasks in one round trip.
std::unique_ptr<Worker> RedisWorker(int number, int depth);

std::unique_ptr<Worker> BeanstalkWorker();

}  // namespace faultline::bench
