// Turns the output of a failed setup, build or service script into a result.
#pragma once

#include <string>
#include <string_view>

#include "faultline/v1/run.pb.h"
#include "runner/tools/output.h"
#include "runner/trace/termination.h"

namespace faultline::runner {

// Keeps the part of a script's output that explains its failure.
class ScriptLog {
 public:
  // `name` starts the failure message, as in "the build script".
  explicit ScriptLog(std::string name);
  ScriptLog(const ScriptLog&) = delete;
  ScriptLog& operator=(const ScriptLog&) = delete;

  void Add(std::string_view output) { output_.Add(output); }

  // Returns the did-not-run result for a run whose script failed.
  v1::RunResult Failure(v1::Cause cause, const Termination& termination);

 private:
  void AddLine(std::string_view line);

  std::string name_;
  OutputSplitter output_;
  // The first line that looks like an error, and a few lines after it. Later errors are usually
  // consequences of the first.
  std::string first_error_;
  std::size_t lines_of_first_error_ = 0;
};

}  // namespace faultline::runner
