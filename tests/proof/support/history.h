// A made-up repository that answers a bisection's tasks.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "tests/proof/support/plan_driver.h"

namespace faultline::testing {

// Each commit has a letter for what the test does there:
//   g  passes                 b  fails               o  fails another way
//   a  lacks its function     u  does not compile    l  loses every run
//   G, B, A  as in lower case, but only once the module is cut down
class History {
 public:
  static constexpr std::string_view kCase = "tests/test_pricing.py::TestFee::test_boundary[100]";

  History() = default;

  // A mainline, oldest first, whose commits are "m0", "m1" and so on.
  explicit History(std::string_view letters) { Extend("m", "", letters); }

  // Adds "<name>0", "<name>1"... on top of `parent`, or of nothing. Returns the last one's id.
  std::string Extend(const std::string& name, std::string parent, std::string_view letters);

  // The fix goes on top of the commit that was added last.
  v1::Commit& Add(const std::string& id, const std::vector<std::string>& parents, char letter);

  // Makes this a shallow clone that lacks the commit's parents.
  void CutOffAt(const std::string& id) { shallow_end_ = id; }

  const v1::Commit& commit(const std::string& id) const { return commits_.at(id); }
  char letter(const std::string& id) const { return letters_.at(id); }
  const std::string& tip() const { return tip_; }

  // What a run on a commit with this letter gives.
  static v1::TaskResult Outcome(char letter);

  // This is a World.
  v1::TaskResult operator()(const std::string& step, const v1::Task& task) const;

 private:
  v1::TaskResult List(const v1::ListHistory& question) const;

  std::map<std::string, v1::Commit> commits_;
  std::map<std::string, char> letters_;
  std::string tip_;
  std::string shallow_end_;
};

// A bisection of the fix "fix", with these further fields in text format.
v1::JobSpec BisectionSpec(const std::string& fields = "");

// The run tasks among those that were answered.
int CountRuns(const PlanRun& plan_run);

// The rounds that it took, without those that only inspect.
int RoundsOfRuns(const PlanRun& plan_run);

// A run that could not load the tests for want of `name`.
v1::TaskResult CannotImport(const std::string& name, v1::Symptom::Origin origin);

}  // namespace faultline::testing
