#include "runner/sandbox/background_deleter.h"

#include <utility>

namespace faultline::runner {
namespace {

constexpr std::size_t kMaxBacklog = 16;

}  // namespace

BackgroundDeleter::BackgroundDeleter()
    : thread_([this](const std::stop_token& stop) { Work(stop); }) {}

void BackgroundDeleter::DeleteLater(std::shared_ptr<void> resources) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return backlog_.size() < kMaxBacklog; });
  backlog_.push_back(std::move(resources));
  changed_.notify_all();
}

void BackgroundDeleter::Work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [&] { return !backlog_.empty(); })) {
    std::shared_ptr<void> resources = std::move(backlog_.front());
    backlog_.pop_front();
    changed_.notify_all();
    lock.unlock();
    resources.reset();
    lock.lock();
  }
}

}  // namespace faultline::runner
