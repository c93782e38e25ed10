#pragma once

#include <string>
#include <string_view>

#include "faultline/v1/run.pb.h"
#include "runner/sandbox/ending.h"

namespace faultline::runner {

// Keeps enough of a script's output to say why it failed.
class ScriptLog {
 public:
  void Add(std::string_view output);

  // The result of a run that this script kept from happening. `what` names it, as in "the build".
  v1::RunResult Failure(v1::Cause cause, std::string_view what, const Ending& ending) const;

 private:
  void EndLine();

  std::string line_;
  std::string last_line_;
  // The first line that reads like an error and a few after it, since later ones tend to follow
  // from the first.
  std::string first_error_;
  int lines_of_first_error_ = 0;
};

}  // namespace faultline::runner
