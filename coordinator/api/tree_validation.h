// Checks on the parts of a request that name commits, uploads and files. `what` is for the error.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "faultline/v1/tree.pb.h"

namespace faultline::coordinator {

inline constexpr std::size_t kMaxPathBytes = 4096;

bool HasNul(std::string_view text);

// For text that may become an argument or a file's name, and so cannot hold a NUL.
absl::Status ValidateText(std::string_view what, std::string_view text, std::size_t max_bytes);

// Relative to the repository's root, and inside it.
absl::Status ValidatePath(std::string_view what, std::string_view path);
absl::Status ValidatePaths(const google::protobuf::RepeatedPtrField<std::string>& paths);

absl::Status ValidateCommitId(std::string_view id);
absl::Status ValidateDigest(std::string_view digest);
absl::Status ValidateFile(const v1::PutFile& file);
absl::Status ValidateTree(const v1::TreeSpec& tree);

}  // namespace faultline::coordinator
