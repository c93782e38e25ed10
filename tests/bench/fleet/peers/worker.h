#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "common/status.h"

namespace faultline::bench {

// About the size of a run task.
inline const std::string kPayload(256, 'x');

// What one connection says to a queue: it adds a task, takes one and acknowledges it, for ever.
class Worker {
 public:
  virtual ~Worker() = default;

  virtual std::string FirstRequest() = 0;

  // Takes what has arrived, and returns what to send: nothing until the replies are whole.
  virtual absl::StatusOr<std::string> Receive(std::string_view bytes) = 0;

  // Those whose acknowledgement the queue has confirmed.
  virtual int64_t tasks_done() const = 0;
};

// For Redis Streams. Each step handles `depth` tasks in one round trip.
std::unique_ptr<Worker> RedisWorker(int number, int depth);

std::unique_ptr<Worker> BeanstalkWorker();

}  // namespace faultline::bench
