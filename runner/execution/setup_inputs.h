// Selects the files of a tree that the project's `setup` script may see. A symlink counts as an
// input itself, and is never followed.
#pragma once

#include <string>

#include "common/files.h"
#include "faultline/v1/project.pb.h"
#include "runner/overlay/folder_stack.h"

namespace faultline::runner {

// Returns a digest of the inputs' names, modes and content.
absl::StatusOr<std::string> DigestInputs(const v1::Setup& setup, const FolderStack& tree);

absl::Status CopyInputs(const v1::Setup& setup, const FolderStack& tree, const fs::path& to);

}  // namespace faultline::runner
