#include <hiredis/hiredis.h>

#include <vector>

#include "tests/bench/fleet/peers/worker.h"

namespace faultline::bench {
namespace {

std::string Encode(const std::vector<std::string_view>& words) {
  std::string command = fmt::format("*{}\r\n", words.size());
  for (const std::string_view word : words) {
    command += fmt::format("${}\r\n{}\r\n", word.size(), word);
  }
  return command;
}

// A Worker that uses a consumer group of a Redis stream.
class Redis final : public Worker {
 public:
  Redis(int number, int depth)
      : depth_(depth),
        read_(Encode({"XREADGROUP", "GROUP", "runners", std::to_string(number), "COUNT",
                      std::to_string(depth), "STREAMS", "tasks", ">"})) {
    for (int i = 0; i < depth; ++i) add_ += Encode({"XADD", "tasks", "*", "task", kPayload});
  }

  std::string FirstRequest() override {
    return Encode({"XGROUP", "CREATE", "tasks", "runners", "0", "MKSTREAM"});
  }

  absl::StatusOr<std::string> Receive(std::string_view bytes) override {
    redisReaderFeed(reader_.get(), bytes.data(), bytes.size());
    while (true) {
      void* parsed = nullptr;
      if (redisReaderGetReply(reader_.get(), &parsed) != REDIS_OK) {
        return Fault("Redis's reply cannot be read");
      }
      if (parsed == nullptr) return "";
      const std::unique_ptr<void, void (*)(void*)> owned(parsed, freeReplyObject);
      ASSIGN_OR_RETURN(std::string request, After(*static_cast<redisReply*>(parsed)));
      if (!request.empty()) return request;
    }
  }

  int64_t tasks_done() const override { return done_; }

 private:
  enum class Step { kCreating, kAdding, kReading, kAcknowledging };

  absl::StatusOr<std::string> After(const redisReply& reply) {
    // Ignore the reply: every worker but the first gets an error that the group exists.
    if (step_ == Step::kCreating) return Add();
    if (reply.type == REDIS_REPLY_ERROR) return Fault("Redis says: {}", reply.str);
    if (step_ == Step::kReading) return Acknowledge(reply);
    if (step_ == Step::kAdding) return ++added_ < depth_ ? "" : Read();

    if (reply.integer != depth_) return Fault("Redis did not acknowledge every task");
    done_ += depth_;
    return Add();
  }

  std::string Add() {
    step_ = Step::kAdding;
    added_ = 0;
    return add_;
  }

  std::string Read() {
    step_ = Step::kReading;
    return read_;
  }

  // The reply is [[stream, [[id, fields], ...]]].
  absl::StatusOr<std::string> Acknowledge(const redisReply& reply) {
    if (reply.elements != 1) return Fault("Redis had no task");
    const redisReply& entries = *reply.element[0]->element[1];
    std::vector<std::string_view> words = {"XACK", "tasks", "runners"};
    for (std::size_t i = 0; i < entries.elements; ++i) {
      words.emplace_back(entries.element[i]->element[0]->str);
    }
    step_ = Step::kAcknowledging;
    return Encode(words);
  }

  const int depth_;
  std::string add_;
  const std::string read_;
  std::unique_ptr<redisReader, void (*)(redisReader*)> reader_{redisReaderCreate(),
                                                               redisReaderFree};
  Step step_ = Step::kCreating;
  int added_ = 0;
  int64_t done_ = 0;
};

}  // namespace

std::unique_ptr<Worker> RedisWorker(int number, int depth) {
  return std::make_unique<Redis>(number, depth);
}

}  // namespace faultline::bench
