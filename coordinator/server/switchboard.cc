#include "coordinator/server/switchboard.h"

#include <utility>

namespace faultline::coordinator {

Switchboard::Switchboard(std::unique_ptr<grpc::ServerCompletionQueue> queue)
    : queue_(std::move(queue)), thread_(&Switchboard::Serve, this) {}

void Switchboard::Stop() {
  {
    const auto released = [this]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) { return holds_ == 0; };
    const absl::MutexLock lock(&mutex_, absl::Condition(&released));
  }
  queue_->Shutdown();
  thread_.join();
}

void Switchboard::Post(std::function<void()> work) {
  const absl::MutexLock lock(&mutex_);
  if (posted_.empty()) alarm_.Set(queue_.get(), gpr_inf_past(GPR_CLOCK_MONOTONIC), &on_alarm_);
  posted_.push_back(std::move(work));
}

Switchboard::Hold::Hold(Switchboard& board) : board_(board) {
  const absl::MutexLock lock(&board_.mutex_);
  ++board_.holds_;
}

Switchboard::Hold::~Hold() {
  const absl::MutexLock lock(&board_.mutex_);
  --board_.holds_;
}

void Switchboard::Serve() {
  void* tag = nullptr;
  bool ok = false;
  while (queue_->Next(&tag, &ok)) (*static_cast<Tag*>(tag))(ok);
}

void Switchboard::RunPosted() {
  std::vector<std::function<void()>> posted;
  {
    const absl::MutexLock lock(&mutex_);
    posted.swap(posted_);
  }
  for (const std::function<void()>& work : posted) work();
}

}  // namespace faultline::coordinator
