#pragma once

#include <optional>
#include <string>
#include <vector>

#include "proof/plan.h"

namespace faultline::proof::bisection {

// The files that make up the test, and the runs that carry them to other commits.
class TestFiles {
 public:
  // At first these are the fix's test files and the drafts.
  TestFiles(const v1::JobSpec& spec, v1::Fix fix);

  // Adds the files of the cases that show the bug, as a test that was committed ahead of its fix is
  // not among the fix's changes. They travel as drafts do, without any source that they hold.
  // Returns whether any was added, or nothing while waiting.
  std::optional<bool> AddFilesOf(Planner& planner, const std::vector<const v1::Failure*>& failures);

  v1::RunTask RunAt(const std::string& commit) const;

  // Likewise, with the modules of these cases cut down to them. Nothing if none of them can be
  // isolated in a module that travels with the test.
  std::optional<v1::RunTask> IsolatedRunAt(const std::string& commit,
                                           const std::vector<const v1::Failure*>& failures) const;

 private:
  bool IsCarried(const std::string& path) const;

  const v1::JobSpec& spec_;
  v1::Fix fix_;
  v1::FixSpec wanted_;
  std::vector<std::string> paths_;
};

}  // namespace faultline::proof::bisection
