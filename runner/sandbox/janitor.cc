#include "runner/sandbox/janitor.h"

#include <utility>

namespace faultline::runner {
namespace {

constexpr std::size_t kMaxBacklog = 16;

}  // namespace

Janitor::Janitor() : thread_([this](const std::stop_token& stop) { Work(stop); }) {}

void Janitor::Dispose(std::shared_ptr<void> remains) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return backlog_.size() < kMaxBacklog; });
  backlog_.push_back(std::move(remains));
  changed_.notify_all();
}

void Janitor::Work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [&] { return !backlog_.empty(); })) {
    std::shared_ptr<void> remains = std::move(backlog_.front());
    backlog_.pop_front();
    changed_.notify_all();
    lock.unlock();
    remains.reset();
    lock.lock();
  }
}

}  // namespace faultline::runner
