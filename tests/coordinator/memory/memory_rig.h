// A fixture with the real core and memory, and a runner whose answers the test controls.
#pragma once

#include <string>
#include <vector>

#include "faultline/v1/memory_service.pb.h"
#include "tests/coordinator/support/rig.h"

namespace faultline::testing {

inline const std::string kShop = "https://git.example.com/shop/app.git";

// Returns a full commit id that repeats one digit.
std::string CommitId(char digit);

inline const std::string kMain = CommitId('a');

// Returns `field: 'URL' ` with the shop's address, for a request in text format.
std::string Shop(const std::string& field);

class MemoryRig : public ::testing::Test {
 protected:
  explicit MemoryRig(coordinator::CoreOptions options = {}) : rig_(options) {}

  template <typename Request, typename Response, typename... Control>
  absl::StatusOr<Response> Call(absl::StatusOr<Response> (*handle)(const Caller&, const Request&,
                                                                   Batch&, Control&...),
                                const std::string& request) {
    return rig_.Call(handle, rig_.As(kDefaultTenant), request);
  }

  template <typename Request, typename Response>
  absl::StatusOr<Response> Read(absl::StatusOr<Response> (*handle)(const Caller&, const Request&,
                                                                   const coordinator::Reader&),
                                const std::string& request) {
    return handle(rig_.As(kDefaultTenant), Parse<Request>(request), rig_.store());
  }

  // Submits a job for the shop. `spec` is a JobSpec in text format, without repository and command.
  absl::StatusOr<v1::Job> Submit(const std::string& spec);

  // Runs every open job to its end.
  void Work();

  // Submits a job, runs every open job to its end, and returns the submitted job.
  v1::Job Run(const std::string& spec);

  // Admits a test of this fix with no follow-up, and returns the test's id.
  std::string Remember(char fix = '1');

  // Runs a job for the test. `request` is the rest of an ExamineTestRequest.
  v1::Job Examine(const std::string& id, const std::string& request = "");

  v1::MemoryTest Test(const std::string& id);
  v1::Incident Incident(const std::string& id);

  // Returns the activity events of this type, oldest first.
  std::vector<v1::Activity> Events(const std::string& type);

  Rig rig_;

  // The runner's answers, which a test may change.
  v1::TaskResult before_fix_ = Failed();
  v1::TaskResult on_main_ = Passed();
  v1::TaskResult undone_ = Failed();
  v1::TaskResult mutated_ = Failed();
  v1::TaskResult on_change_ = Passed();
  std::string undo_ = "changed_files: 'pricing.py'";

 private:
  v1::TaskResult Inspect(const v1::InspectTask& task) const;
  v1::TaskResult RunOn(const v1::TreeSpec& tree) const;

  FakeRunner* runner_ = nullptr;
};

}  // namespace faultline::testing
