#pragma once

#include <grpcpp/alarm.h>
#include <grpcpp/completion_queue.h>

#include <functional>
#include <memory>
#include <thread>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"

namespace faultline::coordinator {

// One thread that serves one of gRPC's completion queues.
//
// gRPC's callback API would do the same, but its threads sleep for 100 ms after each idle second,
// and its replies are written by whoever gives them, which would be the loop.
class CompletionQueueThread {
 public:
  // Every tag on the queue points to one. It may destroy itself.
  using Tag = std::function<void(bool ok)>;

  explicit CompletionQueueThread(std::unique_ptr<grpc::ServerCompletionQueue> queue);

  // Waits until nothing holds it, and ends the thread. It must be called, after the server's
  // Shutdown.
  void Stop();

  grpc::ServerCompletionQueue* queue() const { return queue_.get(); }

  // Runs the work on the queue's thread, which is woken once for all that has piled up.
  // Thread-safe, for those who hold it.
  void Post(std::function<void()> work);

  // Keeps the queue open.
  class Hold {
   public:
    explicit Hold(CompletionQueueThread& queue_thread);
    Hold(const Hold&) = delete;
    Hold& operator=(const Hold&) = delete;
    ~Hold();

   private:
    CompletionQueueThread& queue_thread_;
  };

 private:
  void Serve();
  void RunPosted();

  const std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  Tag on_alarm_ = [this](bool /*ok*/) { RunPosted(); };

  absl::Mutex mutex_;
  // Set exactly while there is posted work.
  grpc::Alarm alarm_ ABSL_GUARDED_BY(mutex_);
  std::vector<std::function<void()>> posted_ ABSL_GUARDED_BY(mutex_);
  int holds_ ABSL_GUARDED_BY(mutex_) = 0;

  std::thread thread_;
};

}  // namespace faultline::coordinator
