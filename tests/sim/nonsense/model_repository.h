#pragma once

#include <map>
#include <string>

#include "faultline/v1/task.pb.h"
#include "tests/sim/nonsense/mutator.h"

namespace faultline::sim {

// Answers every kind of task well enough for its plan to go on, so that a wrong answer can come at
// any depth. It has a short mainline with one merge that brings a bug, and a fix on top.
class ModelRepository {
 public:
  // Never fails, whatever the task names.
  v1::TaskResult Answer(const v1::Task& task) const;

  // Makes later answers agree with this one: in the commits that it lists, or in its run's outcome.
  void Remember(const v1::Task& task, const v1::TaskResult& result);

 private:
  v1::Commit CommitOf(const std::string& id) const;
  v1::InspectResult Inspect(const v1::InspectTask& question) const;
  v1::History List(const v1::ListHistory& question) const;

  std::map<std::string, v1::Commit> commits_;
  // By serialized tree.
  std::map<std::string, v1::TaskResult> runs_;
};

// Commit ids that requests can name.
inline const std::string kModelFix(40, 'f');
inline const std::string kModelHead(40, 'e');

// Mutates the result, or makes it another sound one: a fault, a refusal or another outcome.
void Distort(v1::TaskResult& result, const MutationOptions& options, Dice& dice);

}  // namespace faultline::sim
