#include "runner/execution/setup_inputs.h"

#include <fnmatch.h>

#include <iterator>

#include "common/ids.h"
#include "runner/execution/borrowing.h"
#include "runner/sandbox/folders.h"

namespace faultline::runner {
namespace {

constexpr std::size_t kLargestInput = std::size_t{1} << 30;

}  // namespace

absl::StatusOr<SetupInputs> SetupInputs::Find(const fs::path& tree,
                                              const std::vector<std::string>& globs) {
  SetupInputs inputs(tree);
  for (const fs::path glob : globs) {
    if (!StaysInside(glob)) {
      return BadInput("The setup input {} leads out of the repository.", glob.string());
    }
    inputs.Expand("", glob.begin(), glob.end());
  }
  return inputs;
}

void SetupInputs::Expand(const fs::path& path, fs::path::iterator part, fs::path::iterator end) {
  const bool matched = part == end;
  if (!matched && (part->empty() || *part == "." || *part == "**")) {
    Expand(path, std::next(part), end);
    if (*part != "**") return;
  }
  std::error_code ignored;
  if (!fs::is_directory(fs::symlink_status(tree_ / path, ignored))) {
    if (matched) files_.insert(path);
    return;
  }

  for (const fs::path& entry : ListFolder(tree_ / path).value_or(std::vector<fs::path>())) {
    const fs::path name = entry.filename();
    if (name == ".git") continue;
    if (matched || *part == "**") {
      Expand(path / name, part, end);
    } else if (fnmatch(part->c_str(), name.c_str(), 0) == 0) {
      Expand(path / name, std::next(part), end);
    }
  }
}

absl::StatusOr<std::string> SetupInputs::Digest() const {
  std::string listing;
  for (const fs::path& file : files_) {
    std::error_code error;
    const fs::file_status status = fs::symlink_status(tree_ / file, error);
    std::string content = fs::read_symlink(tree_ / file, error);
    if (!fs::is_symlink(status)) {
      ASSIGN_OR_RETURN(content, ReadFile(tree_ / file, kLargestInput));
    }
    listing += fmt::format("{:o} {} {}", static_cast<int>(status.permissions()), Sha256(content),
                           file.string());
    listing += '\0';
  }
  return Sha256(listing);
}

absl::Status SetupInputs::CopyTo(const fs::path& folder) const {
  for (const fs::path& file : files_) {
    RETURN_IF_ERROR(MakeFolders((folder / file).parent_path()));
    RETURN_IF_ERROR(CopyOver(tree_ / file, folder / file));
  }
  return absl::OkStatus();
}

}  // namespace faultline::runner
