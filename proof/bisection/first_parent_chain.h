#pragma once

#include <string>
#include <vector>

#include "proof/bisection/search_order.h"
#include "proof/plan.h"

namespace faultline::proof::bisection {

// A commit and its first parents, listed a page at a time as far as the search gets.
class FirstParentChain {
 public:
  // Goes on to the root. The first commit that `stop` can reach is noted, if a revision is given.
  static FirstParentChain Mainline(Planner& planner, std::string tip, std::string stop);

  // Ends at the first commit that `base` can reach, which is where the branch forked.
  static FirstParentChain Branch(Planner& planner, std::string tip, std::string base);

  // False while waiting.
  [[nodiscard]] bool ListMore();

  const Extent& extent() const { return extent_; }
  const v1::Commit& operator[](int distance) const { return *commits_[distance]; }

  // How the listing ended. A mainline never ends at `until`.
  v1::History::End end() const { return end_; }

 private:
  FirstParentChain(Planner& planner, std::string name, std::string tip, std::string until,
                   bool ends_at_until);

  Planner& planner_;
  std::string name_;
  std::string tip_;
  std::string until_;
  bool ends_at_until_;

  int pages_ = 0;
  std::vector<const v1::Commit*> commits_;
  Extent extent_;
  v1::History::End end_ = v1::History::END_UNSPECIFIED;
};

// How a commit is called in the names of steps.
std::string StepName(const std::string& commit);

}  // namespace faultline::proof::bisection
