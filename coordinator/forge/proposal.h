// Proposes a proven test (one that fails before a fix and passes on it) to its repository, as a
// pull request from a new branch.
#pragma once

#include <string>
#include <vector>

#include "coordinator/forge/interface/repository_client.h"
#include "coordinator/store/store.h"
#include "faultline/v1/memory.pb.h"

namespace faultline::coordinator {

// The result of ProposeTest.
struct Proposal {
  enum class State {
    // This call or an earlier one has opened the pull request.
    kOpened,
    // The default branch already has the files as they were proven.
    kAlreadyCommitted,
    // The default branch does not have the fix yet, so the test would fail there.
    kAwaitingFix,
  };

  State state;
  // Set only for kOpened.
  forge::PullRequest pull_request;
};

// Returns the test's drafts: the files that were used in its proof, but that the fix commit lacks
// or has with other content. Returns InvalidArgument if a draft is no longer stored or must not be
// written to a forge.
absl::StatusOr<std::vector<forge::File>> LoadDrafts(const Reader& store, const std::string& tenant,
                                                    const v1::RememberedTest& test);

// Opens a pull request that adds the files. Idempotent, also after a failure: it never opens a
// second pull request. Returns InvalidArgument if the test can never be proposed.
absl::StatusOr<Proposal> ProposeTest(const v1::MemoryTest& test,
                                     const std::vector<forge::File>& files,
                                     forge::RepositoryClient& repository);

}  // namespace faultline::coordinator
