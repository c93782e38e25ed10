#include "runner/execution/setup_inputs.h"

#include <algorithm>
#include <map>
#include <set>

#include "common/glob.h"
#include "common/ids.h"
#include "runner/sandbox/folders.h"

namespace faultline::runner {
namespace {

constexpr std::size_t kMaxInputBytes = std::size_t{1} << 30;

// Maps each input's path in the tree to its path on the host.
using Inputs = std::map<fs::path, fs::path>;

absl::Status FindInputs(const v1::Setup& setup, const FolderStack::Item& folder,
                        const fs::path& prefix, Inputs& inputs) {
  ASSIGN_OR_RETURN(const std::set<std::string> names, folder.List());
  for (const std::string& name : names) {
    if (name == ".git") continue;
    const fs::path path = prefix / name;
    const FolderStack::Item item = folder.Child(name);
    const auto matches = [&](const std::string& glob) { return MatchesGlob(glob, path.native()); };
    if (item.is_folder()) {
      RETURN_IF_ERROR(FindInputs(setup, item, path, inputs));
    } else if (std::ranges::any_of(setup.inputs(), matches)) {
      if (!item.exists()) return Fault("cannot examine {} in a cached tree", path.string());
      inputs.emplace(path, item.on_host());
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::string> DigestInputs(const v1::Setup& setup, const FolderStack& tree) {
  Inputs inputs;
  RETURN_IF_ERROR(FindInputs(setup, tree.Root(), "", inputs));
  std::string listing;
  for (const auto& [input, on_host] : inputs) {
    std::error_code ignored;
    const fs::file_status status = fs::symlink_status(on_host, ignored);
    std::string content = fs::read_symlink(on_host, ignored);
    if (!fs::is_symlink(status)) {
      ASSIGN_OR_RETURN(content, ReadFile(on_host, kMaxInputBytes));
    }
    listing += fmt::format("{:o} {} {}{}", static_cast<int>(status.permissions()), Sha256(content),
                           input.string(), '\0');
  }
  return Sha256(listing);
}

absl::Status CopyInputs(const v1::Setup& setup, const FolderStack& tree, const fs::path& to) {
  Inputs inputs;
  RETURN_IF_ERROR(FindInputs(setup, tree.Root(), "", inputs));
  for (const auto& [input, on_host] : inputs) {
    RETURN_IF_ERROR(MakeFolders((to / input).parent_path()));
    RETURN_IF_ERROR(CopyOver(on_host, to / input));
  }
  return absl::OkStatus();
}

}  // namespace faultline::runner
