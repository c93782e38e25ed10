#pragma once

#include <map>
#include <string>

#include "faultline/v1/task.pb.h"
#include "tests/sim/generators/mutator.h"

namespace faultline::sim {

// Gives a plausible answer to every kind of task, so that a plan can get far before a distorted
// answer arrives. Its history is a short mainline, one merge that brings a bug, and a fix on top.
class ModelRepository {
 public:
  // Never fails, whatever the task names.
  v1::TaskResult Answer(const v1::Task& task) const;

  // Makes later answers consistent with this one: the same commits, or the same outcome for its
  // tree.
  void Remember(const v1::Task& task, const v1::TaskResult& result);

 private:
  v1::Commit CommitOf(const std::string& id) const;
  v1::InspectResult Inspect(const v1::InspectTask& question) const;
  v1::History List(const v1::ListHistory& question) const;

  std::map<std::string, v1::Commit> commits_;
  // Keyed by the serialized tree.
  std::map<std::string, v1::TaskResult> runs_;
};

// Commit ids that requests can name.
inline const std::string kModelFix(40, 'f');
inline const std::string kModelHead(40, 'e');

// Mutates the result, or replaces it with a valid fault, refusal or different outcome.
void Distort(v1::TaskResult& result, const MutationOptions& options, Rng& rng);

}  // namespace faultline::sim
