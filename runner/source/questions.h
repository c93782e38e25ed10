// One answer for each question in proto/faultline/v1/inspect.proto.
#pragma once

#include "faultline/v1/inspect.pb.h"
#include "runner/source/submodules.h"

namespace faultline::runner {

// In describe.cc.
absl::StatusOr<v1::Fix> Answer(SourceRepository& source, SubmoduleFinder& finder,
                               const v1::DescribeFix& question);
absl::StatusOr<v1::Revision> Answer(SourceRepository& source, const v1::DescribeRevision& question);
// The faultline.toml of a tree, or else of the default branch. Empty if there is none.
absl::StatusOr<v1::Project> ReadProject(SourceRepository& source, const git::Id& tree);
absl::StatusOr<v1::Project> ReadProject(SourceRepository& source);
// An empty revision stands for the default branch.
absl::StatusOr<git::Commit> ResolveOrDefault(SourceRepository& source, const std::string& revision);

// In describe_change.cc.
absl::StatusOr<v1::Change> Answer(SourceRepository& source, const v1::DescribeChange& question);

// In past_fixes.cc.
absl::StatusOr<v1::Fixes> Answer(SourceRepository& source, const v1::ListFixes& question);

// In history.cc.
absl::StatusOr<v1::History> Answer(SourceRepository& source, const v1::ListHistory& question);
v1::Commit Summarize(const git::Commit& commit);

// In keep_files.cc.
absl::StatusOr<v1::KeptFiles> Answer(SourceRepository& source, const v1::KeepFiles& question);

// In changes.cc.
absl::StatusOr<v1::Undo> Answer(SourceRepository& source, const v1::TryUndo& question);
absl::StatusOr<v1::Mutants> Answer(SourceRepository& source, const v1::ListMutants& question);
absl::StatusOr<v1::ChangedTests> Answer(SourceRepository& source,
                                        const v1::ListChangedTests& question);
// As FindAllChangedTests.
absl::StatusOr<v1::ChangedTests> ListAllChangedTests(SourceRepository& source,
                                                     const v1::ListChangedTests& question);

}  // namespace faultline::runner
