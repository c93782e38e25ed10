// The files of a tree that `setup` may see. Links are inputs themselves, and are never followed.
#pragma once

#include <string>

#include "common/files.h"
#include "faultline/v1/project.pb.h"
#include "runner/overlay/folder_stack.h"

namespace faultline::runner {

// Of their names, modes and content.
absl::StatusOr<std::string> DigestInputs(const v1::Setup& setup, const FolderStack& tree);

absl::Status CopyInputs(const v1::Setup& setup, const FolderStack& tree, const fs::path& to);

}  // namespace faultline::runner
