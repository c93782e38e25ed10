#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "proof/plan.h"

namespace faultline::proof::bisection {

// The files that make up the test, and the runs that carry them to other commits.
class TestFiles {
 public:
  // These are the fix's test files, the drafts, and test modules that the command names.
  TestFiles(const v1::JobSpec& spec, v1::Fix fix);

  v1::RunTask RunAt(const std::string& commit) const;

  // Likewise, with the modules of these cases cut down to them. Nothing if they are not in Python
  // or JavaScript modules that travel with the test.
  std::optional<v1::RunTask> CutDownRunAt(const std::string& commit,
                                          const std::vector<std::string>& cases) const;

  // Whether a symptom's `path:line` is in the tests, as opposed to the code under test.
  bool Hold(std::string_view location) const;

 private:
  const v1::JobSpec& spec_;
  v1::Fix fix_;
  std::vector<std::string> paths_;
};

}  // namespace faultline::proof::bisection
