#include <memory>
#include <string>
#include <utility>

#include "common/ids.h"
#include "common/limits.h"
#include "tests/bench/fleet/hostile/attacks.h"
#include "tests/bench/fleet/workload.h"
#include "tests/support/testing.h"

namespace faultline::bench {
namespace {

constexpr int kHostileSlots = 16;
constexpr int kChangedTestFiles = 2000;

// Returns a history with a commit id cut inside a character, or a merge that is its own parent.
v1::History MalformedHistory(const v1::ListHistory& question, bool cut) {
  const std::string second = cut ? "aéééééé" : std::string(40, 'b');
  return testing::Parse<v1::History>(fmt::format(
      "commits {{ id: '{0}' parents: '{1}' parents: '{0}' }} commits {{ id: '{1}' }} end: END_ROOT",
      question.from_commit(), second));
}

// For few tests, returns conflicts and more impacts than tests. For many tests, returns a change
// to many test files.
v1::Change HostileChange(const v1::DescribeChange& question) {
  v1::Change change;
  change.mutable_base()->set_id(std::string(40, 'c'));
  change.mutable_head()->set_id(std::string(40, 'd'));
  const bool malformed = question.tests_size() < 100;
  if (malformed) change.add_conflicts("pricing.py");
  for (int i = 0; i < question.tests_size() + (malformed ? 1000 : 0); ++i) {
    change.add_impacts()->set_relevant(true);
  }
  for (int i = 0; i < kChangedTestFiles && !malformed; ++i) {
    change.add_test_files(fmt::format("tests/changed/test_module_{}.py", i));
  }
  return change;
}

// A runner that returns malformed inspect results and writes the largest allowed logs.
class HostileRunner {
 public:
  explicit HostileRunner(Attacker& attacker) : attacker_(attacker) {
    request_.set_session_id(RandomHex(8));
    *request_.mutable_profile() = Profile(kHostileSlots);
    log_.set_session_id(request_.session_id());
    log_.set_data(RandomContent(kMaxLogBytes));
  }

  void Exchange() {
    request_.set_sequence(request_.sequence() + 1);
    v1::ExchangeResponse response;
    attacker_.Call("exchange", attacker_.runner(), request_, response);
    request_.clear_completions();

    bool logged = false;
    for (const v1::Grant& grant : response.grants()) {
      Complete(grant, request_);
      CorruptResult(grant, *request_.mutable_completions()->rbegin()->mutable_result());
      attacker_.Count("results");
      if (!grant.task().has_run() || std::exchange(logged, true)) continue;
      *log_.mutable_lease() = grant.lease();
      attacker_.Call("log", attacker_.runner(), log_);
    }
  }

 private:
  void CorruptResult(const v1::Grant& grant, v1::TaskResult& result) {
    const v1::InspectTask& task = grant.task().inspect();
    if (task.has_list_history()) {
      *result.mutable_inspect()->mutable_history() =
          MalformedHistory(task.list_history(), grant.lease().attempt() % 2 == 1);
      attacker_.Count("malformed_results");
    } else if (task.has_describe_change()) {
      *result.mutable_inspect()->mutable_change() = HostileChange(task.describe_change());
      if (!result.inspect().change().conflicts().empty()) attacker_.Count("malformed_results");
    } else if (task.has_keep_files()) {
      result.mutable_inspect()->mutable_kept_files();
    }
  }

  Attacker& attacker_;
  v1::ExchangeRequest request_;
  v1::AppendLogRequest log_;
};

}  // namespace

void RunHostileRunner(Attacker& attacker) {
  attacker.Repeat(absl::Milliseconds(50),
                  [runner = std::make_shared<HostileRunner>(attacker)] { runner->Exchange(); });
}

}  // namespace faultline::bench
