#include "coordinator/server/completion_queue_thread.h"

#include <utility>

namespace faultline::coordinator {

CompletionQueueThread::CompletionQueueThread(std::unique_ptr<grpc::ServerCompletionQueue> queue)
    : queue_(std::move(queue)), thread_(&CompletionQueueThread::Serve, this) {}

void CompletionQueueThread::Stop() {
  {
    const auto released = [this]()
                              ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) { return keep_alives_ == 0; };
    const absl::MutexLock lock(&mutex_, absl::Condition(&released));
  }
  queue_->Shutdown();
  thread_.join();
}

void CompletionQueueThread::Post(std::function<void()> work) {
  const absl::MutexLock lock(&mutex_);
  if (posted_.empty()) alarm_.Set(queue_.get(), gpr_inf_past(GPR_CLOCK_MONOTONIC), &on_alarm_);
  posted_.push_back(std::move(work));
}

CompletionQueueThread::KeepAlive::KeepAlive(CompletionQueueThread& queue_thread)
    : queue_thread_(queue_thread) {
  const absl::MutexLock lock(&queue_thread_.mutex_);
  ++queue_thread_.keep_alives_;
}

CompletionQueueThread::KeepAlive::~KeepAlive() {
  const absl::MutexLock lock(&queue_thread_.mutex_);
  --queue_thread_.keep_alives_;
}

void CompletionQueueThread::Serve() {
  void* tag = nullptr;
  bool ok = false;
  while (queue_->Next(&tag, &ok)) (*static_cast<Tag*>(tag))(ok);
}

void CompletionQueueThread::RunPosted() {
  std::vector<std::function<void()>> posted;
  {
    const absl::MutexLock lock(&mutex_);
    posted.swap(posted_);
  }
  for (const std::function<void()>& work : posted) work();
}

}  // namespace faultline::coordinator
