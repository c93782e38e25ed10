#include "runner/execution/setup_inputs.h"

#include <algorithm>
#include <set>

#include "common/glob.h"
#include "common/ids.h"
#include "runner/sandbox/folders.h"

namespace faultline::runner {
namespace {

constexpr std::size_t kLargestInput = std::size_t{1} << 30;

absl::StatusOr<std::set<fs::path>> FindInputs(const v1::Setup& setup, const fs::path& tree) {
  std::set<fs::path> inputs;
  std::error_code error;
  for (fs::recursive_directory_iterator it(tree, error), end; !error && it != end;
       it.increment(error)) {
    const fs::path path = it->path().lexically_relative(tree);
    const auto matches = [&](const std::string& glob) { return MatchesGlob(glob, path.native()); };
    std::error_code ignored;
    if (path.filename() == ".git") {
      it.disable_recursion_pending();
    } else if (!fs::is_directory(it->symlink_status(ignored)) &&
               std::ranges::any_of(setup.inputs(), matches)) {
      inputs.insert(path);
    }
  }
  if (error) return SystemError("list " + tree.string(), error.value());
  return inputs;
}

}  // namespace

absl::StatusOr<std::string> DigestInputs(const v1::Setup& setup, const fs::path& tree) {
  ASSIGN_OR_RETURN(const std::set<fs::path> inputs, FindInputs(setup, tree));
  std::string listing;
  for (const fs::path& input : inputs) {
    std::error_code ignored;
    const fs::file_status status = fs::symlink_status(tree / input, ignored);
    std::string content = fs::read_symlink(tree / input, ignored);
    if (!fs::is_symlink(status)) {
      ASSIGN_OR_RETURN(content, ReadFile(tree / input, kLargestInput));
    }
    listing += fmt::format("{:o} {} {}{}", static_cast<int>(status.permissions()), Sha256(content),
                           input.string(), '\0');
  }
  return Sha256(listing);
}

absl::Status CopyInputs(const v1::Setup& setup, const fs::path& tree, const fs::path& to) {
  ASSIGN_OR_RETURN(const std::set<fs::path> inputs, FindInputs(setup, tree));
  for (const fs::path& input : inputs) {
    RETURN_IF_ERROR(MakeFolders((to / input).parent_path()));
    RETURN_IF_ERROR(CopyOver(tree / input, to / input));
  }
  return absl::OkStatus();
}

}  // namespace faultline::runner
