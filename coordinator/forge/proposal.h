// Offering a proven test to its repository, as a pull request from a branch of its own.
#pragma once

#include <string>
#include <vector>

#include "coordinator/forge/github/repository_api.h"
#include "coordinator/store/store.h"
#include "faultline/v1/memory.pb.h"

namespace faultline::coordinator {

struct Proposal {
  enum class State {
    kOpened,
    // The default branch has the files as they were proven.
    kNeedless,
    // The test would fail on the default branch, which does not have the fix yet.
    kAwaitingFix,
  };

  State state;
  github::v1::Pull pull;
};

// The test's files that its fix lacks. Bad input if one is gone, or must not be written to a forge.
absl::StatusOr<std::vector<github::File>> DraftsOf(const Reader& store, const std::string& tenant,
                                                   const v1::RememberedTest& test);

// Goes by what the forge already has, so it is safe to repeat after any failure, and never opens a
// second pull request. Bad input if the test cannot be offered, now or later.
absl::StatusOr<Proposal> Propose(const v1::MemoryTest& test, const std::vector<github::File>& files,
                                 github::RepositoryApi& api);

}  // namespace faultline::coordinator
