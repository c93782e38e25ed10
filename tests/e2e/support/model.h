#pragma once

#include <deque>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "absl/synchronization/mutex.h"
#include "tests/e2e/support/programs.h"

namespace httplib {
class Server;
}  // namespace httplib

namespace faultline::testing {

// A model's answer that holds one file.
std::string AnswerWith(const std::string& path, const std::string& content);

// A server on loopback that speaks OpenAI's and Anthropic's APIs, and says what it is told to. It
// turns down a request that lacks its key or what the API requires.
//
//   StandInModel model;
//   model.Say(AnswerWith("tests/test_fee.py", "..."));
//   fleet.AddRunner(model.flags());
class StandInModel {
 public:
  static constexpr const char* kKey = "stand-in-key-4711";

  StandInModel();
  ~StandInModel();

  // Each is for one request, in order. With nothing left, a request fails.
  void Say(const std::string& answer);
  void Fail(int status, const std::string& body);

  // For `faultline-runner`, or for `faultline draft` without a server.
  Arguments flags(const std::string& api = "openai") const;

  // What it has been asked, without the instructions.
  std::vector<std::string> questions() const;

 private:
  struct Reply {
    int status;
    std::string text;
  };

  void Serve(const std::string& path, bool anthropic);

  TempFolder folder_ = Scratch();
  mutable absl::Mutex mutex_;
  std::deque<Reply> replies_ ABSL_GUARDED_BY(mutex_);
  std::vector<std::string> questions_ ABSL_GUARDED_BY(mutex_);

  std::unique_ptr<httplib::Server> server_;
  int port_ = 0;
  std::jthread thread_;
};

}  // namespace faultline::testing
