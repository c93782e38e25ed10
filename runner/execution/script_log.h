#pragma once

#include <string>
#include <string_view>

#include "faultline/v1/run.pb.h"
#include "runner/tools/output.h"
#include "runner/trace/termination.h"

namespace faultline::runner {

// Keeps enough of a script's output to say why it failed.
class ScriptLog {
 public:
  // `name` is the subject of a sentence, such as "the build script".
  explicit ScriptLog(std::string name);
  ScriptLog(const ScriptLog&) = delete;
  ScriptLog& operator=(const ScriptLog&) = delete;

  void Add(std::string_view output) { output_.Add(output); }

  // The result of a run that this script kept from happening.
  v1::RunResult Failure(v1::Cause cause, const Termination& termination);

 private:
  void AddLine(std::string_view line);

  std::string name_;
  OutputSplitter output_;
  // The first line that reads like an error and a few after it. Later errors tend to follow from
  // the first.
  std::string first_error_;
  std::size_t lines_of_first_error_ = 0;
};

}  // namespace faultline::runner
