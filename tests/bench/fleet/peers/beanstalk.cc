#include <utility>

#include "common/text.h"
#include "tests/bench/fleet/peers/worker.h"

namespace faultline::bench {
namespace {

// A Worker that uses beanstalkd's protocol.
class Beanstalk final : public Worker {
 public:
  std::string FirstRequest() override { return put_; }

  absl::StatusOr<std::string> Receive(std::string_view bytes) override {
    arrived_ += bytes;
    const bool reserved = arrived_.starts_with("RESERVED ");
    if (!arrived_.ends_with(reserved ? body_ : "\r\n")) return "";

    const std::string reply = std::exchange(arrived_, {});
    if (reserved) return fmt::format("delete {}\r\n", Split(reply, ' ').at(1));
    if (reply.starts_with("INSERTED ")) return "reserve\r\n";
    if (reply != "DELETED\r\n") return Fault("beanstalkd says: {}", reply);
    ++done_;
    return put_;
  }

  int64_t tasks_done() const override { return done_; }

 private:
  const std::string body_ = kPayload + "\r\n";
  // The job has no priority, no delay, and 30 seconds to run.
  const std::string put_ = fmt::format("put 0 0 30 {}\r\n{}", kPayload.size(), body_);
  std::string arrived_;
  int64_t done_ = 0;
};

}  // namespace

std::unique_ptr<Worker> BeanstalkWorker() {
  return std::make_unique<Beanstalk>();
}

}  // namespace faultline::bench
